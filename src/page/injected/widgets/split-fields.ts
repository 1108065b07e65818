// Guesses at which fields share one value. What they hold afterwards is the proof.
import { lineage, queryAll } from '../dom/tree.js';
import { isRendered, oneLine } from '../dom/visibility.js';

const MAX_LEVELS = 5;
/** Room for a character or two, as in the code fields of Mantine and Radix, which set no `maxlength` of 1. */
const BOX_WIDTH = 72;
/** The groups of a card, phone or licence number. */
const MAX_GROUP_LENGTH = 5;

const wrappersOf = (element: Element): Element[] =>
  lineage(element)
    .slice(1, MAX_LEVELS + 1)
    .filter((around) => around.localName !== 'html');

/** The boxes of a code, from this one on, if the text seems meant for all of them. */
export function boxesFrom(input: HTMLInputElement, length: number): HTMLInputElement[] {
  const isGroup = ({ maxLength }: HTMLInputElement): boolean => maxLength > 0 && maxLength <= MAX_GROUP_LENGTH;
  const isSplit = isGroup(input) && length > input.maxLength;
  const isBox = (each: HTMLInputElement): boolean =>
    each.type === input.type && isRendered(each) && (isSplit ? isGroup(each) : each.offsetWidth <= BOX_WIDTH);
  if (length < 2 || !isBox(input)) return [];
  for (const around of wrappersOf(input)) {
    const all = (queryAll('input', around) as HTMLInputElement[]).filter(isBox);
    if (all.length < 2) continue;
    const boxes = all.slice(all.indexOf(input));
    const room = boxes.reduce((sum, { maxLength }) => sum + maxLength, 0);
    if (
      isSplit
        ? (boxes.every(({ maxLength }) => maxLength === 1) && room >= length) || room === length
        : boxes.length >= Math.max(length, 3)
    )
      return boxes;
  }
  return [];
}

export interface Segment {
  id: number;
  unit: 'year' | 'month' | 'day' | 'hour' | 'minute' | 'second' | 'period';
  text: string;
  number: number | undefined;
}

export const segmentText = (element: Element): string =>
  element instanceof HTMLInputElement ? element.value : oneLine(element.textContent);

/** The spin buttons of one date or time field: those around a segment, inside a group, or beside its hidden input. */
export function segmentsAt(element: Element): Element[] {
  const isOwn = element.role === 'spinbutton';
  const isCarrier = element instanceof HTMLInputElement && element.ariaHidden === 'true';
  if (element instanceof HTMLInputElement && !isOwn && !isCarrier) return [];
  for (const around of isOwn || isCarrier ? wrappersOf(element).slice(0, isOwn ? 3 : 1) : [element]) {
    const segments = queryAll('[role=spinbutton]', around).filter(isRendered);
    // Number fields that stand side by side have no upper limit in common with a clock or a calendar.
    if (segments.length > 1) return unitsOf(segments).includes(undefined) ? [] : segments;
  }
  return [];
}

/** Goes by each segment's limits, which are the same in every language. */
export function unitsOf(segments: Element[]): (Segment['unit'] | undefined)[] {
  const limits = segments.map((it) => Number(it.ariaValueMax));
  const minute = limits.indexOf(59);
  const hasDate = limits.some((max) => max > 999 || (max >= 28 && max <= 31));
  return segments.map((segment, index) => {
    const max = limits[index] as number;
    if (max === 59) return index === minute ? 'minute' : 'second';
    if (index === minute - 1) return max >= 11 ? 'hour' : undefined;
    if (max > 999) return hasDate && limits.includes(12) ? 'year' : undefined;
    if (max >= 28 && max <= 31) return 'day';
    if (max === 12 && hasDate && segment.ariaValueMin === '1') return 'month';
    return minute >= 0 && max <= 12 ? 'period' : undefined;
  });
}
