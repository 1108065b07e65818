// On a large page only the part around the screen is read. This decides which subtrees are passed over.
import { takeTouched } from './changes.js';
import { focusedElement, lineage, sampleScreen } from './tree.js';

const LARGE_PAGE_ELEMENTS = 3000;
/** How far a second look follows content that the first one did not have. */
const REPEAT_SCREENS = 12;
const FLOATING =
  'dialog[open], [role=dialog], [role=alertdialog], [role=alert], [role=status], [role=listbox], [role=menu]';

/** `whole`; the screen and so many screens below it; or the `same` part as last time, so that the two compare. */
export type Extent = 'whole' | 'same' | number;

export interface ReadingWindow {
  /** `hasEnough` says that there is already more text than will be shown, so only the screen still matters. */
  skips(element: Element, hasEnough: boolean): boolean;
  skippedAbove: boolean;
  skippedBelow: boolean;
}

let lastSkipped: WeakSet<Element> | undefined;

export function openWindow(extent: Extent): ReadingWindow | undefined {
  const touched = takeTouched();
  const before = extent === 'same' ? lastSkipped : undefined;
  lastSkipped = undefined;
  if (extent === 'whole' || document.getElementsByTagName('*').length < LARGE_PAGE_ELEMENTS) return undefined;

  const screenHeight = innerHeight;
  const skipped = new WeakSet<Element>();
  lastSkipped = skipped;
  const top = extent === 'same' ? -REPEAT_SCREENS * screenHeight : 0;
  const bottom = (1 + (extent === 'same' ? REPEAT_SCREENS : extent)) * screenHeight;
  // Fixed and floating things are on screen wherever their ancestors are.
  const floating = [...document.querySelectorAll(FLOATING), ...sampleScreen([0.03, 0.5, 0.97]), focusedElement()];
  const kept = new Set([...floating, ...(before ? touched : [])].flatMap(lineage));
  const rewritten = new Set(touched);
  const passedThrough = new Set<Element | null>();
  const readWhole = new Set<Element | null>();

  const window: ReadingWindow = {
    skippedAbove: false,
    skippedBelow: false,
    skips(element, hasEnough) {
      const wasSkipped = before?.has(element) || passedThrough.has(element.parentElement);
      if (readWhole.has(element.parentElement) || (wasSkipped && rewritten.has(element))) {
        readWhole.add(element);
        return false;
      }
      if (kept.has(element)) {
        if (wasSkipped) passedThrough.add(element);
        return false;
      }
      const box = element.getBoundingClientRect();
      const isOutside =
        box.height > 0 &&
        (box.top > (hasEnough ? screenHeight : bottom) || (box.bottom < top && box.top + element.scrollHeight < top));
      if (!wasSkipped && !isOutside) return false;
      skipped.add(element);
      if (box.top < 0) window.skippedAbove = true;
      else window.skippedBelow = true;
      return true;
    },
  };
  return window;
}
