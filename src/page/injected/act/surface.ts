// Finds the point at which a mouse reaches an element.

import { shorten } from '../../../text.js';
import type { Point } from '../../results.js';
import { imageOf, spotsOnArea } from '../dom/image-maps.js';
import { labelsOf, nameOf } from '../dom/names.js';
import { controlRole, isLabelOperated } from '../dom/roles.js';
import { elementAt, focusedElement, holds, lineage, parentOf, referencedBy } from '../dom/tree.js';
import { boxOf, isRendered } from '../dom/visibility.js';
import { rowsDrawnFor } from '../widgets/drawn-options.js';
import { dropdownOf } from '../widgets/dropdown.js';
import { isDrawnByOthers, isFormCopy, isPinhole } from '../widgets/hidden-inputs.js';
import { ignoreOwnScroll } from './signs.js';

const SPOTS = [0.5, 0.25, 0.75, 0.08, 0.92];
const MAX_SHAPES = 4;
const ALIGNMENTS = ['center', 'end', 'start'] as const;
/** A field's wrapper, with its icons and placeholder, is no taller than this. */
const WIDGET_HEIGHT = 100;

export interface Reach extends Point {
  /** What is clicked: the element, or what stands in for it. */
  surface: Element;
}

export function isShown(element: Element): boolean {
  if (element.role === 'option' && element.parentElement && rowsDrawnFor(element.parentElement)) return false;
  if (isRendered(imageOf(element) ?? element)) return true;
  if (isLabelOperated(element)) return labelsOf(element).some(isRendered);
  return isPinhole(element.parentElement) && isDrawnByOthers(element);
}

/** The element, and then what a person clicks when the element itself is hidden or overlaid by its own styling. */
function surfacesOf(element: Element): Element[] {
  const surfaces = [element, ...(isLabelOperated(element) ? labelsOf(element) : [])];
  if (element.matches('input, select')) {
    const isWidget = (around: Element): boolean =>
      around.getBoundingClientRect().height <= WIDGET_HEIGHT &&
      [...around.querySelectorAll('input:not([type=hidden]), select')].every(
        (it) => it === element || isFormCopy(it),
      ) &&
      !around.matches('body, html, form');
    surfaces.push(...lineage(element).slice(1, 4).filter(isWidget));
    const box = dropdownOf(element)?.box;
    if (box) surfaces.push(box);
    // A select may be shrunk to a point, with the dropdown that is drawn for it right after.
    const drawn = element.localName === 'select' && element.clientWidth <= 1 && element.nextElementSibling;
    if (drawn) surfaces.push(...[drawn, ...drawn.querySelectorAll('*')].filter(({ role }) => role === 'combobox'));
  } else if (getComputedStyle(element).pointerEvents === 'none' && !controlRole(element)) {
    surfaces.push(...lineage(element).slice(1, 4).filter(controlRole));
  }
  return surfaces.filter(isRendered);
}

/** A line or a curve fills little of its box. */
function* spotsAlong(shape: SVGGeometryElement): Generator<Point> {
  const [length, toScreen] = [shape.getTotalLength(), shape.getScreenCTM() ?? undefined];
  for (const share of [...SPOTS, 0.4, 0.6, 0.15, 0.85]) {
    const { x, y } = shape.getPointAtLength(length * share).matrixTransform(toScreen);
    yield { x, y };
  }
}

function* spotsOn(surface: Element): Generator<Point> {
  yield* spotsInBoxes(surface);
  if (!(surface instanceof SVGElement)) return;
  const shapes = [surface, ...surface.querySelectorAll('*')].filter((each) => each instanceof SVGGeometryElement);
  for (const shape of shapes.filter(isRendered).slice(0, MAX_SHAPES)) yield* spotsAlong(shape);
}

function* spotsInBoxes(surface: Element): Generator<Point> {
  // A link that wraps has a box for each line, and nothing in between.
  const boxes = [...surface.getClientRects()].filter(({ width, height }) => width > 0 && height > 0);
  for (const box of boxes.length > 0 ? boxes.slice(0, 4) : [boxOf(surface)]) {
    const left = Math.max(box.left, 0);
    const top = Math.max(box.top, 0);
    const width = Math.min(box.right, innerWidth) - left;
    const height = Math.min(box.bottom, innerHeight) - top;
    if (width <= 0 || height <= 0) continue;
    for (const down of SPOTS) for (const across of SPOTS) yield { x: left + width * across, y: top + height * down };
  }
}

/** A clear checkbox may lie over its own caption, to take the clicks that are meant for it. */
function isOwnOverlay(hit: Element, element: Element): boolean {
  const captions = isLabelOperated(hit) ? [...labelsOf(hit), ...referencedBy(hit, 'aria-labelledby')] : [];
  return !controlRole(element) && captions.some((caption) => holds(caption, element));
}

function reachNow(element: Element, surfaces: Element[]): Reach | undefined {
  let onInnerControl: Reach | undefined;
  const covers: Element[] = [];
  for (const surface of surfaces) {
    // A wrapper stands in for a field that its own parts hide, but not for one that something else lies over.
    const isWrapper = surface !== element && surface.localName !== 'label' && holds(surface, element);
    if (isWrapper && covers.length > 0 && !covers.some((it) => holds(surface, it) || holds(it, surface))) continue;
    for (const spot of spotsOn(surface)) {
      const chain = lineage(elementAt(spot.x, spot.y));
      const depth = chain.indexOf(surface);
      if (depth < 0 && chain[0]) covers.push(chain[0]);
      if (depth < 0 && chain[0] && isOwnOverlay(chain[0], element)) return { ...spot, surface: chain[0] };
      if (depth < 0) continue;
      // A card's own buttons, or a link in a label, would take the click for themselves.
      if (!chain.slice(0, depth).some((inner) => inner !== element && controlRole(inner))) return { ...spot, surface };
      if (surface === element || element.localName === 'select') onInnerControl ??= { ...spot, surface };
    }
  }
  return onInnerControl;
}

function reachArea(area: HTMLAreaElement, image: Element): Reach | undefined {
  // Firefox's hit test gives the image, where Chrome's gives the area.
  const isOpen = ({ x, y }: Point): boolean => [area, image].some((each) => each === elementAt(x, y));
  const look = (): Point | undefined => spotsOnArea(area, image).find(isOpen);
  if (!look()) {
    image.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    const [middle] = spotsOnArea(area, image);
    if (middle && !look())
      scrollBy({ left: middle.x - innerWidth / 2, top: middle.y - innerHeight / 2, behavior: 'instant' });
  }
  const spot = look();
  return spot && { ...spot, surface: area };
}

/** Scrolls as needed. A sticky bar may cover the middle of the screen, or either end. */
export function reach(element: Element): Reach | undefined {
  const image = imageOf(element);
  if (image) return reachArea(element as HTMLAreaElement, image);
  const surfaces = surfacesOf(element);
  let found = reachNow(element, surfaces);
  for (const block of ALIGNMENTS) {
    if (found) break;
    const shown = surfaces.find((surface) => boxOf(surface).right + scrollX > 0) ?? surfaces[0];
    const boxed = lineage(shown).find((each) => each.getClientRects().length > 0);
    ignoreOwnScroll();
    boxed?.scrollIntoView({ block, inline: block === 'center' ? 'nearest' : 'center', behavior: 'instant' });
    found = reachNow(element, surfaces);
  }
  return found;
}

export function describeCover(cover: Element, covered: Element): string {
  // The outermost floating box is the banner or dialog; what was hit may be a blank corner of it.
  const layers = lineage(cover).filter((each) => !holds(each, covered) && getComputedStyle(each).position !== 'static');
  const layer = layers.at(-1) ?? cover;
  const id = layer.getAttribute('id');
  const selector = layer.localName + (id ? `#${id}` : layer.classList[0] ? `.${layer.classList[0]}` : '');
  const name = shorten(nameOf(layer, controlRole(layer) ?? 'element'), 80);
  return `is covered by ${shorten(selector, 60)}${name && ` ${JSON.stringify(name)}`}. Close or answer that first.`;
}

function coverOf(element: Element): Element | undefined {
  const [spot] = spotsOn(surfacesOf(element)[0] ?? element);
  return spot && elementAt(spot.x, spot.y);
}

/**
 * Tooltips and hover cards go when the mouse and the focus leave what they belong to. This takes the focus off a
 * tooltip's owner, and gives a blank spot as near the element as possible, so that a menu that holds it stays open.
 */
export function wayToUncover(element: Element): Point | undefined {
  const cover = coverOf(element);
  if (!cover || holds(cover, element)) return undefined;
  const focused = focusedElement();
  if (focused instanceof HTMLElement && referencedBy(focused, 'aria-describedby').some((tip) => holds(tip, cover)))
    focused.blur();
  if (!document.querySelector(':hover')) return undefined;
  for (const around of lineage(element).slice(1)) {
    const blank = [...spotsInBoxes(around)].findLast(({ x, y }) => elementAt(x, y) === around);
    if (blank) return blank;
  }
  return { x: innerWidth - 1, y: innerHeight - 1 };
}

export function controlOver(element: Element): Element | undefined {
  return lineage(coverOf(element)).find((each) => controlRole(each) && !holds(each, element));
}

export function whyUnreachable(element: Element): string {
  const cover = coverOf(element);
  if (!cover) return 'is off the screen and cannot be scrolled to. Open the menu or panel that holds it.';
  if (!holds(cover, parentOf(element)) || cover.matches('dialog')) return describeCover(cover, element);
  return getComputedStyle(element).pointerEvents === 'none'
    ? 'ignores the mouse (pointer-events: none). It may be disabled.'
    : 'is clipped out of sight. Expand or open what holds it.';
}
