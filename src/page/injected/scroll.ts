import { openModal } from './modal.js';
import { elementOf } from './registry.js';
import { frameIdOf } from './revealed.js';
import { allElements, lineage, sampleScreen } from './tree.js';

export type Direction = 'down' | 'up' | 'left' | 'right' | 'top' | 'bottom';
type Axis = 'x' | 'y';

/** The share of a screen that one scroll moves, so that a little of the last one stays in view. */
const SCREEN_SHARE = 0.85;
/** A page that scrolls no further than this has a stray margin, not content. */
const SLACK = 40;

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

function rangeOf(element: Element, axis: Axis): number {
  const overflowOf = (each: Element): string => getComputedStyle(each)[axis === 'y' ? 'overflowY' : 'overflowX'];
  const isPage = element === document.scrollingElement;
  const pageOverflow = (): string => [element, document.body].map(overflowOf).find((it) => it !== 'visible') ?? 'auto';
  if (!/auto|scroll/.test(isPage ? pageOverflow() : overflowOf(element))) return 0;
  if (element === document.body && !isPage && overflowOf(document.documentElement) === 'visible') return 0;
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

export function movePane(pane: Element, direction: Direction, pixels?: number): number {
  const axis = axisOf(direction);
  const screen = axis === 'y' ? Math.min(pane.clientHeight, innerHeight) : Math.min(pane.clientWidth, innerWidth);
  const distance =
    direction === 'top' || direction === 'bottom' ? pane.scrollHeight : (pixels ?? screen * SCREEN_SHARE);
  const from = roomToScroll(pane, axis).before;
  pane.scrollBy({ [axis === 'y' ? 'top' : 'left']: isForward(direction) ? distance : -distance, behavior: 'instant' });
  return Math.round(Math.abs(roomToScroll(pane, axis).before - from));
}

let lastPane: Element | undefined;

/** Gives the distance moved, or the frame to scroll instead. */
export function scroll(direction: Direction, id?: number, pixels?: number): { moved: number } | { frameId: string } {
  const axis = axisOf(direction);
  const target = id === undefined ? undefined : elementOf(id);
  lastPane = target ? (frameIdOf(target) ? target : paneAround(target, axis)) : mainPane(axis);
  const frameId = lastPane && frameIdOf(lastPane);
  if (frameId) return { frameId };
  if (target && lastPane !== document.scrollingElement)
    lastPane?.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  return { moved: lastPane ? movePane(lastPane, direction, pixels) : 0 };
}

/** How far the pane that was last scrolled can still go. Asked after settling, since a feed may have grown. */
export function roomLeft(direction: Direction): number {
  if (!lastPane) return 0;
  const { before, after } = roomToScroll(lastPane, axisOf(direction));
  return Math.floor(isForward(direction) ? after : before);
}
