// A field with a calendar or a clock may keep typed text only while it has the focus.
import { elementOf } from './registry.js';
import { elementAt, focusedElement, holds, lineage } from './tree.js';

/** How far from the field its popup is looked for. */
const REACH = 40;
/** Every month has these days in a row, and every clock these hours or minutes. */
const RUN_OF_NUMBERS = '1011121314';
const ONE_ROW_HEIGHT = 60;

function hasCalendarOpen(field: Element): boolean {
  const { left, right, top, bottom } = field.getBoundingClientRect();
  const hits = [left + REACH / 2, (left + right) / 2, right - REACH / 2].flatMap((x) =>
    [bottom + REACH, top - REACH].map((y) => elementAt(x, y)),
  );
  return hits
    .flatMap(lineage)
    .some(
      (layer) =>
        !holds(layer, field) &&
        /absolute|fixed/.test(getComputedStyle(layer).position) &&
        layer.textContent.replace(/\s/g, '').includes(RUN_OF_NUMBERS),
    );
}

/** A range is dropped when it is left with only one of its ends. */
function awaitsOtherEnd(field: Element): boolean {
  const range = field.parentElement?.parentElement;
  const ends = range && range.clientHeight <= ONE_ROW_HEIGHT ? [...range.querySelectorAll('input')] : [];
  return ends.length === 2 && ends.some((end) => end !== field && end.type === 'text' && end.value === '');
}

/** Whether the field is showing its calendar, and so has yet to decide on its text. */
export function isPicking(id: number): boolean {
  const field = elementOf(id);
  return field === focusedElement() && hasCalendarOpen(field) && !awaitsOtherEnd(field);
}
