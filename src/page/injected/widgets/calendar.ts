// A field with a calendar or a clock may keep typed text only while it has the focus.
import { elementOf } from '../dom/registry.js';
import { elementAt, focusedElement, holds, lineage } from '../dom/tree.js';

/** How far from the field its popup is looked for. */
const REACH = 40;
/** Every month has these days in a row, and every clock these hours or minutes. Then come the quarters. */
const FIXED_RUNS = ['1011121314', 'q1q2q3q4'];
const RUN_LENGTH = 5;
const ONE_ROW_HEIGHT = 60;

const squashed = (text: string): string => text.replace(/[\s.]/g, '').toLowerCase();
const runOf = (cell: (index: number) => unknown): string =>
  squashed(Array.from({ length: RUN_LENGTH }, (_, index) => cell(index)).join(''));

function runsOfMonths(): string[] {
  const languages = [/^[a-z]{2,3}\b/i.exec(document.documentElement.lang)?.[0] ?? 'en', navigator.language, 'en'];
  return [...new Set(languages)].flatMap((language) =>
    (['short', 'long'] as const).map((month) => {
      const names = new Intl.DateTimeFormat(language, { month });
      return runOf((index) => names.format(new Date(2000, 3 + index)));
    }),
  );
}

function offersDates(layer: Element): boolean {
  const text = squashed(layer.textContent);
  const shows = (run: string): boolean => text.includes(run);
  const years = text.match(/(19|20)\d\d/g) ?? [];
  return (
    FIXED_RUNS.some(shows) ||
    years.slice(0, RUN_LENGTH).some((year) => shows(runOf((index) => Number(year) + index))) ||
    runsOfMonths().some(shows)
  );
}

function hasCalendarOpen(field: Element): boolean {
  const { left, right, top, bottom } = field.getBoundingClientRect();
  const hits = [left + REACH / 2, (left + right) / 2, right - REACH / 2].flatMap((x) =>
    [bottom + REACH, top - REACH].map((y) => elementAt(x, y)),
  );
  return [...new Set(hits.flatMap(lineage))].some(
    (layer) => !holds(layer, field) && /absolute|fixed/.test(getComputedStyle(layer).position) && offersDates(layer),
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
