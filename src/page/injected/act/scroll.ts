import type { Point } from '../../results.js';
import { type Found, present } from '../dom/locate.js';
import { openModal } from '../dom/modal.js';
import { elementOf } from '../dom/registry.js';
import { frameIdOf, listensTo } from '../dom/revealed.js';
import { allElements, lineage, referencedBy, sampleScreen } from '../dom/tree.js';
import { isScrollbarTrack } from '../read/ornaments.js';
import { drawnOptions, rowsDrawnFor } from '../widgets/drawn-options.js';

export type Direction = 'down' | 'up' | 'left' | 'right' | 'top' | 'bottom';
type Axis = 'x' | 'y';

/** The share of a screen that one scroll moves, so that a little of the last one stays in view. */
const SCREEN_SHARE = 0.85;
/** A page that scrolls no further than this has a stray margin, not content. */
const SLACK = 40;
/** A box that hides less than this, or is lower than that, only trims its text. */
const CLIPPED = 8;
const MIN_PANE_HEIGHT = 48;

const axisOf = (direction: Direction): Axis => (direction === 'left' || direction === 'right' ? 'x' : 'y');
const isForward = (direction: Direction): boolean => ['down', 'right', 'bottom'].includes(direction);

export function roomToScroll(pane: Element, axis: Axis): { before: number; after: number } {
  const at = axis === 'y' ? pane.scrollTop : pane.scrollLeft;
  const range = axis === 'y' ? pane.scrollHeight - pane.clientHeight : pane.scrollWidth - pane.clientWidth;
  // Reversed and right-to-left panes count from their far end, downwards.
  const isReversed =
    at < 0 ||
    (at === 0 && range > 0 && getComputedStyle(pane).flexDirection === `${axis === 'y' ? 'column' : 'row'}-reverse`);
  const before = isReversed ? range + at : at;
  return { before, after: range - before };
}

function clipsContent(element: Element, axis: Axis, overflow: string): boolean {
  if (overflow !== 'hidden' || element === document.body || element === document.documentElement) return false;
  const { before, after } = roomToScroll(element, axis);
  return before + after > CLIPPED && element.clientHeight >= MIN_PANE_HEIGHT;
}

/** Most boxes that clip their content are not meant to move. These are: it hears the wheel, draws a scrollbar or lists options. */
function isWheeled(element: Element, axis: Axis, overflow: string): boolean {
  if (!clipsContent(element, axis, overflow)) return false;
  const bars = [element.lastElementChild, element.nextElementSibling];
  if (listensTo(element, ['wheel']) || bars.some((bar) => bar && isScrollbarTrack(bar))) return true;
  const options = [element.querySelector('[role=option]') ?? [], ...drawnOptions(undefined)].flat();
  const isClippedHere = (option: Element): boolean =>
    lineage(option).find((each) => each !== option && each.scrollHeight > each.clientHeight + CLIPPED) === element;
  return options.some(isClippedHere);
}

/** Whether an element with this overflow scrolls its content. The body's overflow is mostly the page's. */
export function isPane(element: Element, axis: Axis, overflow: string): boolean {
  if (!/auto|scroll/.test(overflow)) return isWheeled(element, axis, overflow);
  return element !== document.body || getComputedStyle(document.documentElement).overflow !== 'visible';
}

const overflowOf = (element: Element, axis: Axis): string =>
  getComputedStyle(element)[axis === 'y' ? 'overflowY' : 'overflowX'];

function rangeOf(element: Element, axis: Axis): number {
  const pageOverflow = (): string =>
    [element, document.body].map((each) => overflowOf(each, axis)).find((it) => it !== 'visible') ?? 'auto';
  const scrolls =
    element === document.scrollingElement
      ? /auto|scroll/.test(pageOverflow())
      : isPane(element, axis, overflowOf(element, axis));
  if (!scrolls) return 0;
  const { before, after } = roomToScroll(element, axis);
  return before + after;
}

export function paneAround(element: Element, axis: Axis): Element | undefined {
  return lineage(element).find((each) => rangeOf(each, axis) > 1);
}

/** The pane that a person would scroll: a dialog's, the page, or else the largest on screen. */
function mainPane(axis: Axis): Element | undefined {
  const modal = openModal();
  const page = document.scrollingElement ?? document.documentElement;
  if (!modal && rangeOf(page, axis) > SLACK) return page;
  const near = modal
    ? [...lineage(modal), ...allElements(modal)]
    : sampleScreen([0.1, 0.3, 0.5, 0.7, 0.9]).flatMap(lineage);
  const area = ({ clientWidth, clientHeight }: Element): number => clientWidth * clientHeight;
  const panes = [...new Set(near)].filter((each) => each !== page && (rangeOf(each, axis) > 1 || frameIdOf(each)));
  return panes.sort((a, b) => area(b) - area(a))[0] ?? (modal ? undefined : page);
}

/** What became of a scroll: it is done, or it takes a turn of the wheel over an element. */
export type Move = { moved: number } | { wheel: { over: Found; by: Point } };

let lastPane: Element | undefined;
let lastPosition = 0;

export function movePane(pane: Element, direction: Direction, pixels?: number): Move {
  const axis = axisOf(direction);
  const screen = axis === 'y' ? Math.min(pane.clientHeight, innerHeight) : Math.min(pane.clientWidth, innerWidth);
  const distance =
    direction === 'top' || direction === 'bottom' ? pane.scrollHeight : (pixels ?? screen * SCREEN_SHARE);
  const sign = isForward(direction) ? 1 : -1;
  lastPane = pane;
  lastPosition = roomToScroll(pane, axis).before;
  if (clipsContent(pane, axis, overflowOf(pane, axis))) {
    // A turn past its end would scroll the page instead.
    const turn = Math.min(Math.round(distance), roomLeft(direction));
    return turn > 0 ? { wheel: { over: present(pane), by: { x: 0, y: 0, [axis]: sign * turn } } } : { moved: 0 };
  }
  pane.scrollBy({ [axis === 'y' ? 'top' : 'left']: sign * distance, behavior: 'instant' });
  return { moved: movedSince(direction) };
}

/** How far the pane that was last scrolled has gone. */
export function movedSince(direction: Direction): number {
  return lastPane ? Math.round(Math.abs(roomToScroll(lastPane, axisOf(direction)).before - lastPosition)) : 0;
}

/** What a turn of the wheel scrolls if the box under it lets the wheel pass, and where that stood. */
let outer: { pane: Element; left: number; top: number } | undefined;

/** Only trying tells whether a box around the target that clips its content follows the wheel. */
export function tryWheel(direction: Direction, id: number, pixels?: number): Move {
  const axis = axisOf(direction);
  const chain = lineage(elementOf(id));
  const pane = paneAround(elementOf(id), axis);
  const inside = pane ? chain.slice(0, chain.indexOf(pane)) : chain;
  const box = inside.find((each) => clipsContent(each, axis, overflowOf(each, axis)));
  outer = pane && { pane, left: pane.scrollLeft, top: pane.scrollTop };
  return box ? movePane(box, direction, pixels) : { moved: 0 };
}

export function undoWheel(): void {
  outer?.pane.scrollTo({ left: outer.left, top: outer.top, behavior: 'instant' });
}

/** To scroll an open dropdown is to scroll its list. */
function rowOpenedBy(element: Element): Element | undefined {
  const [list] =
    element.role === 'combobox' && element.ariaExpanded === 'true' ? referencedBy(element, 'aria-controls') : [];
  return list && (rowsDrawnFor(list)?.[0] ?? list.querySelector('[role=option]') ?? undefined);
}

/** Scrolls, or gives the frame to scroll instead. */
export function scroll(direction: Direction, id?: number, pixels?: number): Move | { frameId: string } {
  const axis = axisOf(direction);
  const target = id === undefined ? undefined : elementOf(id);
  lastPane = target ? (frameIdOf(target) ? target : paneAround(rowOpenedBy(target) ?? target, axis)) : mainPane(axis);
  const frameId = lastPane && frameIdOf(lastPane);
  if (frameId) return { frameId };
  if (target && lastPane !== document.scrollingElement)
    lastPane?.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  return lastPane ? movePane(lastPane, direction, pixels) : { moved: 0 };
}

/** How far the pane that was last scrolled can still go. Asked after settling, since a feed may have grown. */
export function roomLeft(direction: Direction): number {
  if (!lastPane) return 0;
  const { before, after } = roomToScroll(lastPane, axisOf(direction));
  return Math.floor(isForward(direction) ? after : before);
}
