// Where to let go of a drag, and what came of it.
import type { Point } from '../../results.js';
import { changeCount } from '../dom/changes.js';
import { elementOf } from '../dom/registry.js';
import { allElements, childrenOf, lineage, parentOf } from '../dom/tree.js';
import { boxOf, isRendered } from '../dom/visibility.js';
import { nextChange } from './settle.js';

/** Many sortable lists swap two items only once the pointer is past the middle of the other. */
const PAST_THE_MIDDLE = 3;
const MAX_REST_ROUNDS = 8;

/** Two items of one list. */
interface Items {
  list: Element;
  moved: Element;
  other: Element;
  from: number;
  to: number;
  /** The other's place before the drag, in the list's content. It makes way as the drag nears, and the place stays. */
  slot: Point;
}

export interface DragReport {
  /** The browser began an HTML drag and never ended it. */
  unfinished: boolean;
  /** The browser delivered an HTML drop, which it does only where the page allows one. */
  delivered: boolean;
  /** The page also marked the drop as handled. */
  dropped: boolean;
  /** Something lasting: an end of the drag moved, went or holds other things, or elements came or went. */
  changed: boolean;
  /** The page responded while it went on. */
  responded: boolean;
  isList: boolean;
  /** In a list: the item's place, from 1, if it moved to another than the one that was meant. */
  strayedTo?: number;
}

let watched: { ends: Element[]; items?: Items; state: string; changes: number } | undefined;
let lastEvents: Partial<Record<string, Event>> = {};
let lastDropPoint: Point | undefined;

const middleOf = ({ x, y, width, height }: DOMRect): Point => ({ x: x + width / 2, y: y + height / 2 });
const placeOf = (item: Element): number => childrenOf(item.parentElement).filter(isRendered).indexOf(item);

function contentOrigin(pane: Element): Point {
  const { x, y } = pane.getBoundingClientRect();
  return pane === document.scrollingElement ? { x, y } : { x: x - pane.scrollLeft, y: y - pane.scrollTop };
}

/** A guess from their shape. It moves the aim by a few pixels and makes the check stricter, and proves nothing. */
function itemsOf(source: Element, destination: Element): Items | undefined {
  const around = lineage(destination);
  const moved = lineage(source).find((each) => around.includes(parentOf(each) as Element));
  const list = moved && parentOf(moved);
  const other = around[around.indexOf(list as Element) - 1];
  if (!moved || !list || !other || other === moved || other.localName !== moved.localName) return undefined;
  const [from, to] = [boxOf(moved), boxOf(other)];
  const isAlike =
    moved.matches('li, tr') || from.height === to.height || other.classList.contains(moved.classList[0] ?? '');
  // The columns of a board are alike too. What is dragged there is a card inside one, and the other may be empty.
  const isDraggable = (each: Element): boolean => each.matches('li, [draggable], [aria-roledescription]');
  const inner = lineage(source).slice(0, lineage(source).indexOf(moved));
  const isColumn = from.height > boxOf(source).height * 4 || (other === destination && inner.some(isDraggable));
  if (!isAlike || isColumn || inner.some((each) => each.matches('li'))) return undefined;
  const [start, end, origin] = [middleOf(from), middleOf(boxOf(destination)), contentOrigin(list)];
  const past = (axis: 'x' | 'y'): number =>
    end[axis] - origin[axis] + Math.sign(Math.round(middleOf(to)[axis] - start[axis])) * PAST_THE_MIDDLE;
  return { list, moved, other, from: placeOf(moved), to: placeOf(other), slot: { x: past('x'), y: past('y') } };
}

/** Leaves out classes and styles, which a page changes for hovering and focus too. */
function stateOf(ends: Element[]): string {
  const describe = (end: Element): unknown => {
    if (!end.isConnected) return 'gone';
    const chain = lineage(end);
    const middle = middleOf(end.getBoundingClientRect());
    for (const pane of chain.slice(1)) {
      middle.x += pane.scrollLeft;
      middle.y += pane.scrollTop;
    }
    const value = [end.textContent, end.ariaValueNow, (end as HTMLInputElement).value];
    return [Math.round(middle.x), Math.round(middle.y), chain.map(placeOf), value];
  };
  const drawn = allElements().filter((each) => each.checkVisibility() && boxOf(each).width > 1);
  return JSON.stringify([ends.map(describe), drawn.length]);
}

function noteEvent(event: Event): void {
  lastEvents[event.type] = event;
}

/** Takes the ends of the drag that are in this frame. */
export function watchDrag(sourceId: number | undefined, destinationId: number | undefined): void {
  const [source, destination] = [sourceId, destinationId].map((id) => (id === undefined ? undefined : elementOf(id)));
  const ends = [source ?? [], destination ?? []].flat();
  const items = source && destination && itemsOf(source, destination);
  watched = { ends, items, state: stateOf(ends), changes: changeCount() };
  lastEvents = {};
  lastDropPoint = undefined;
  for (const type of ['dragstart', 'dragend', 'drop']) addEventListener(type, noteEvent, true);
}

/** The middle of what shows of an element, after scrolling to it. */
export function visibleMiddle(element: Element): Point {
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const { left, right, top, bottom } = boxOf(element);
  return {
    x: (Math.max(left, 0) + Math.min(right, innerWidth)) / 2,
    y: (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2,
  };
}

/** Asked again at each step, since the page moves during a drag, and may draw the destination anew. */
export function dropPoint(offset: Point | undefined, mayScroll: boolean): Point | undefined {
  const destination = watched?.ends.at(-1);
  if (!destination?.isConnected || !isRendered(destination)) return lastDropPoint;
  lastDropPoint = mayScroll ? visibleMiddle(destination) : middleOf(boxOf(destination));
  const items = watched?.items;
  const from = offset ? boxOf(destination) : items && contentOrigin(items.list);
  const by = offset ?? items?.slot;
  if (from && by) lastDropPoint = { x: from.x + by.x, y: from.y + by.y };
  return lastDropPoint;
}

/** Waits while the page follows the pointer, which some do on a repeating timer, and ignore while they animate. */
export async function rest(): Promise<void> {
  for (let round = 0; round < MAX_REST_ROUNDS; round++) {
    const before = changeCount();
    await nextChange();
    const isMoving = document.getAnimations().some((each) => each instanceof CSSTransition);
    if (changeCount() === before && !isMoving) return;
  }
}

export function dragReport(): DragReport {
  const { ends = [], items, state, changes } = watched ?? {};
  const { dragstart, dragend, drop } = lastEvents;
  const report = {
    unfinished: Boolean(dragstart && !dragstart.defaultPrevented && !dragend && !drop && ends[0]?.isConnected),
    delivered: Boolean(drop),
    dropped: Boolean(drop?.defaultPrevented),
    changed: stateOf(ends) !== state,
    responded: changeCount() !== changes,
    isList: Boolean(items),
  };
  if (!items || parentOf(items.moved) !== items.list || parentOf(items.other) !== items.list) return report;
  const place = placeOf(items.moved);
  const isAstray = ![items.from, items.to].includes(place) && Math.abs(place - placeOf(items.other)) > 1;
  return isAstray ? { ...report, strayedTo: place + 1 } : report;
}
