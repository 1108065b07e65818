// Fields that are worked through other elements: code boxes, segments, calendars and the cells of a grid.
import { spokenText } from '../dom/names.js';
import { isDisabled } from '../dom/roles.js';
import { elementAt, focusedElement, holds, lineage } from '../dom/tree.js';
import { oneLine } from '../dom/visibility.js';
import { dayCells, monthTurner } from '../widgets/calendar.js';
import { type Segment, segmentsAt, segmentText } from '../widgets/split-fields.js';
import { localeOf, numberOf } from './field-state.js';
import { current, pin } from './pinned.js';

/** A month has at least this many days on show. Fewer are dates in the page's own text. */
const MIN_DAYS = 28;

let lastBox: Element | undefined;

/** Readies the box for the next character: where the page has put the focus, or the next one if that is full. */
export function enterBox(ids: number[], isFirst: boolean): boolean {
  const boxes = ids.map(current) as (HTMLInputElement | undefined)[];
  const focused = isFirst ? boxes[0] : boxes.find((box) => box === focusedElement());
  const isFull = !isFirst && focused === lastBox && focused?.value.length === focused?.maxLength;
  const box = isFull ? boxes[boxes.indexOf(focused) + 1] : focused;
  if (!box) return false;
  box.focus({ preventScroll: true });
  if (isFirst || box !== lastBox) box.select();
  lastBox = box;
  return true;
}

export const hasReachedLastBox = (ids: number[]): boolean => lastBox === current(ids.at(-1) as number);

export function readSegment(id: number): Pick<Segment, 'text' | 'number'> | undefined {
  const segment = current(id);
  return segment && { text: segmentText(segment), number: numberOf(segment) };
}

/** The whole date or time that a segment is a part of. */
export function segmentsText(id: number): string | undefined {
  const segment = current(id);
  const segments = segment ? segmentsAt(segment) : [];
  const group = lineage(segment).find((around) => holds(around, segments.at(-1)) && holds(around, segments[0]));
  if (!group) return undefined;
  return segment instanceof HTMLInputElement ? segments.map(segmentText).join(':') : oneLine(group.textContent);
}

export interface CalendarView {
  /** The first day on show. */
  first: string;
  cell?: number;
  /** What to click to get nearer to a day that is not on show. */
  turner?: number;
}

/** Absent if no calendar is open. */
export function findDay(id: number, day: string): CalendarView | undefined {
  const field = current(id);
  const cells = field ? dayCells(localeOf(field)).filter(([, cell]) => !holds(field, cell)) : [];
  const [first, anyCell] = cells[0] ?? [];
  if (!first || !anyCell || cells.length < MIN_DAYS) return undefined;
  const cell = cells.findLast(([each, it]) => each === day && !isDisabled(it))?.[1];
  if (cell) return { first, cell: pin(cell) };
  const turner = monthTurner(anyCell, day < first ? 'prev' : 'next');
  const isOnShow = cells.some(([each]) => each === day);
  return { first, turner: turner && !isOnShow && !isDisabled(turner) ? pin(turner) : undefined };
}

let cellMiddle = { x: 0, y: 0 };

export function noteCell(cell: Element): void {
  const { x, y, width, height } = cell.getBoundingClientRect();
  cellMiddle = { x: x + width / 2, y: y + height / 2 };
}

/** A grid may draw an edited cell anew, under another name. Absent while the cell is still a field. */
export function cellText(id: number): string | undefined {
  const cell = current(id) ?? elementAt(cellMiddle.x, cellMiddle.y)?.closest('[role=gridcell]');
  return cell && !cell.querySelector('input, textarea') ? spokenText(cell) : undefined;
}
