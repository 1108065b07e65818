// On a large page only the part around the screen is read. This decides which subtrees are passed over.
import { takeTouched } from '../dom/changes.js';
import { floatingElements } from '../dom/modal.js';
import { focusedElement, lineage, sampleScreen } from '../dom/tree.js';

const LARGE_PAGE_ELEMENTS = 3000;
const SMALL_HEIGHT = 300;
/** How far a second look follows content that the first one did not have. */
const REPEAT_SCREENS = 12;

/** `whole`; the screen and so many screens below it; or the `same` part as last time, so that the two compare. */
export type Extent = 'whole' | 'same' | number;

export interface ReadingWindow {
  /** `hasEnough` says that there is already more text than will be shown, so only the screen still matters. */
  skips(element: Element, hasEnough: boolean): boolean;
  skippedAbove: boolean;
  skippedBelow: boolean;
}

let lastSkipped: WeakSet<Element> | undefined;

export function isLargePage(): boolean {
  return document.getElementsByTagName('*').length >= LARGE_PAGE_ELEMENTS;
}

export function openWindow(extent: Extent): ReadingWindow | undefined {
  const touched = takeTouched();
  const before = extent === 'same' ? lastSkipped : undefined;
  lastSkipped = undefined;
  if (extent === 'whole' || !isLargePage()) return undefined;

  const screenHeight = innerHeight;
  const skipped = new WeakSet<Element>();
  lastSkipped = skipped;
  const top = extent === 'same' ? -REPEAT_SCREENS * screenHeight : 0;
  const bottom = (1 + (extent === 'same' ? REPEAT_SCREENS : extent)) * screenHeight;
  // Fixed and floating things are on screen wherever their ancestors are.
  const floating = [...floatingElements(), ...sampleScreen([0.03, 0.5, 0.97]), focusedElement()];
  const kept = new Set([...floating, ...(before ? touched : [])].flatMap(lineage));
  const rewritten = new Set(touched);
  const passedThrough = new Set<Element | null>();
  const readWhole = new Set<Element | null>();
  const near = new Set<Element | null>();

  const window: ReadingWindow = {
    skippedAbove: false,
    skippedBelow: false,
    skips(element, hasEnough) {
      const parent = element.parentElement;
      const wasSkipped = before?.has(element) || passedThrough.has(parent);
      if (readWhole.has(parent) || (wasSkipped && rewritten.has(element))) {
        readWhole.add(element);
        return false;
      }
      if (kept.has(element)) {
        if (wasSkipped) passedThrough.add(element);
        return false;
      }
      if (!wasSkipped && near.has(parent)) {
        near.add(element);
        return false;
      }
      const box = element.getBoundingClientRect();
      const isOutside =
        box.height > 0 &&
        (box.top > (hasEnough ? screenHeight : bottom) || (box.bottom < top && box.top + element.scrollHeight < top));
      if (!wasSkipped && !isOutside) {
        // Measuring each part of a paragraph or a row takes longer than reading it.
        const isSmall = box.height > 0 && box.height < SMALL_HEIGHT && element.firstElementChild;
        if (isSmall && element.scrollHeight < SMALL_HEIGHT) near.add(element);
        return false;
      }
      skipped.add(element);
      if (box.top < 0) window.skippedAbove = true;
      else window.skippedBelow = true;
      return true;
    },
  };
  return window;
}
