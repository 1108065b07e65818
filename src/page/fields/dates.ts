// Dates and times as pages write them. A day is a string such as 2027-05-06.
import { numbersIn, withPlainDigits } from './numbers.js';

const TIME = /(\d{1,2}):(\d\d)(?::(\d\d))?/;
const WORD = /[\p{L}\p{M}]+/gu;
/** A placeholder such as DD/MM/YYYY, TT.MM.JJJJ or ДД.ММ.ГГГГ repeats one letter for each part. */
const PATTERN_PART = /(\p{L})\1+/giu;

export interface Notation {
  locale: string;
  /** The field's placeholder, which may show the order of a date's parts. */
  hint?: string;
}

export const isIsoDay = (text: string): boolean => /^\d{4}-\d\d-\d\d$/.test(text);
const padded = (number: number, length = 2): string => `${number}`.padStart(length, '0');

function dayOf(year = 0, month = 0, day = 0): string[] {
  const exists = month >= 1 && month <= 12 && day >= 1 && day <= new Date(Date.UTC(year, month, 0)).getUTCDate();
  return exists ? [`${padded(year < 100 ? year + 2000 : year, 4)}-${padded(month)}-${padded(day)}`] : [];
}

const partOf = (format: Intl.DateTimeFormat, date: Date, type: string): string =>
  format.formatToParts(date).find((part) => part.type === type)?.value ?? '';

const knownMonths = new Map<string, Map<string, number>[]>();

/** Long names come first, since a short one may be a weekday too: "mar." is Tuesday in French and Spanish. */
function monthNames(locale: string): Map<string, number>[] {
  const namesOf = (language: string, month: 'long' | 'short', day?: 'numeric'): [string, number][] => {
    const format = new Intl.DateTimeFormat(language, { month, day, calendar: 'gregory' });
    return Array.from({ length: 12 }, (_, index) => [
      partOf(format, new Date(2000, index, 15), 'month')
        .toLowerCase()
        .replace('.', ''),
      index + 1,
    ]);
  };
  const names =
    knownMonths.get(locale) ??
    (['long', 'short'] as const).map(
      (style) => new Map(['en', locale].flatMap((it) => [...namesOf(it, style), ...namesOf(it, style, 'numeric')])),
    );
  knownMonths.set(locale, names);
  return names;
}

/** Which part each run of letters in a placeholder stands for, if it is a pattern for a day. */
function orderIn(hint = ''): ('year' | 'month' | 'day')[] | undefined {
  const runs = hint.match(PATTERN_PART) ?? [];
  // The month's initial is an M in nearly every language, and K in Finnish.
  const order = runs.map((run) => (run.length === 4 ? 'year' : /^[mмμk]/i.test(run) ? 'month' : 'day'));
  return runs.length === 3 && new Set(order).size === 3 && runs.join('').length === 8 ? order : undefined;
}

/** The days that a text can mean. `03/04/2027` can mean two, and the locale's reading comes first. */
export function daysIn(text: string, { locale, hint }: Notation): string[] {
  const digits = withPlainDigits(text).replace(TIME, '').match(/\d+/g) ?? [];
  const [first, second, third] = digits.map(Number);
  if (digits.length === 2) {
    const words = text.toLowerCase().match(WORD) ?? [];
    const [month] = monthNames(locale).flatMap((names) => words.flatMap((word) => names.get(word) ?? []).slice(-1));
    return digits[0]?.length === 4 ? dayOf(first, month, second) : dayOf(second, month, first);
  }
  if (digits.length !== 3) return [];
  if (digits[0]?.length === 4) return dayOf(first, second, third);
  const [dayFirst, monthFirst] = [dayOf(third, second, first), dayOf(third, first, second)];
  const leading = orderIn(hint)?.[0];
  if (leading) return leading === 'day' ? dayFirst : monthFirst;
  const leadsWithMonth = new Intl.DateTimeFormat(locale).formatToParts(0)[0]?.type === 'month';
  return [...new Set(leadsWithMonth ? [...monthFirst, ...dayFirst] : [...dayFirst, ...monthFirst])];
}

/** The ways to write a day for a field, likeliest first. None is given that the field could read as another day. */
export function formsOfDay(iso: string, { locale, hint }: Notation): string[] {
  const [year, month, day] = iso.split('-');
  const order = orderIn(hint);
  if (hint && order) {
    const parts = order.map((name) => ({ year, month, day })[name]);
    const runs = [...hint.matchAll(PATTERN_PART)];
    const end = (runs[2]?.index ?? 0) + (runs[2]?.[0].length ?? 0);
    const pattern = hint.slice(runs[0]?.index, end) + (/^[^\s)]*/.exec(hint.slice(end))?.[0] ?? '');
    return [pattern.replace(PATTERN_PART, () => parts.shift() as string)];
  }
  if (daysIn(iso, { locale }).length === 0 || (Number(day) <= 12 && day !== month)) return [iso];
  const options = { year: 'numeric', month: '2-digit', day: '2-digit', timeZone: 'UTC', calendar: 'gregory' } as const;
  return [...new Set([iso, new Date(iso).toLocaleDateString(locale, options)])];
}

/** What the locale, and English, call the half of the day that holds this hour. */
export function namesOfPeriod(hour: number, locale: string): string[] {
  return [locale, 'en'].map((language) =>
    partOf(
      new Intl.DateTimeFormat(language, { hour: 'numeric', hour12: true }),
      new Date(2000, 0, 1, hour),
      'dayPeriod',
    ),
  );
}

export const lettersOf = (text: string): string => (text.toLowerCase().match(WORD) ?? []).join('');

/** The hour (0 to 23), minute and second in a text. */
export function timeIn(text: string, locale: string): number[] | undefined {
  const [time] = TIME.exec(withPlainDigits(text)) ?? [];
  if (!time) return undefined;
  const [hour = 0, minute = 0, second = 0] = numbersIn(time);
  const half = [0, 12].find((start) =>
    namesOfPeriod(start, locale).some((it) => lettersOf(text).includes(lettersOf(it))),
  );
  return [half === undefined || hour > 12 ? hour : half + (hour % 12), minute, second];
}
