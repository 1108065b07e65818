// Guesses about the calendars and clocks that date fields open. The field's value afterwards is the proof.
import { daysIn } from '../../fields/dates.js';
import { numbersIn } from '../../fields/numbers.js';
import { lineage, queryAll } from '../dom/tree.js';
import { isSeen } from '../dom/visibility.js';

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

export function offersDates(layer: Element): boolean {
  const text = squashed(layer.textContent);
  const shows = (run: string): boolean => text.includes(run);
  const years = text.match(/(19|20)\d\d/g) ?? [];
  return (
    FIXED_RUNS.some(shows) ||
    years.slice(0, RUN_LENGTH).some((year) => shows(runOf((index) => Number(year) + index))) ||
    runsOfMonths().some(shows)
  );
}

/** Element Plus drops a range that is left with only one of its ends. */
export function awaitsOtherEnd(field: Element): boolean {
  const range = field.parentElement?.parentElement;
  const ends = range && range.clientHeight <= ONE_ROW_HEIGHT ? [...range.querySelectorAll('input')] : [];
  return ends.length === 2 && ends.some((end) => end !== field && end.type === 'text' && end.value === '');
}

/** Where flatpickr, Mantine, react-day-picker and their like say which day a cell is. */
const DAY_ATTRIBUTES = ['data-date', 'data-day', 'data-value', 'datetime', 'aria-label', 'title'];

/** The days on show, each with its cell. */
export function dayCells(locale: string): [string, Element][] {
  return queryAll(DAY_ATTRIBUTES.map((name) => `[${name}]`).join()).flatMap((cell): [string, Element][] => {
    const [number, ...more] = cell.textContent.length < 40 ? numbersIn(cell.textContent) : [];
    if (!number || number > 31 || more.length > 0) return [];
    const day = DAY_ATTRIBUTES.flatMap((name) => daysIn(cell.getAttribute(name) ?? '', { locale })).find(
      (each) => Number(each.slice(-2)) === number,
    );
    return day && isSeen(cell) ? [[day, cell]] : [];
  });
}

/** The arrow to the next or the previous month, by the English word that libraries keep in its markup. */
export function monthTurner(cell: Element, way: 'next' | 'prev'): Element | undefined {
  const isTurner = (element: Element): boolean => {
    const markup = [...element.attributes].map(({ value }) => value).join(' ');
    return (
      markup.toLowerCase().includes(way) &&
      !/year|decade/i.test(markup) &&
      !/\d/.test(element.textContent) &&
      isSeen(element)
    );
  };
  for (const around of lineage(cell).filter((each) => !each.matches('body, html'))) {
    const turner = queryAll('*', around).find(isTurner);
    if (turner) return turner;
  }
  return undefined;
}
