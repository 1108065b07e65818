// Decides whether a text says nothing beyond what the user, or the site that receives it, has said already.
import { squash } from './repeats.js';

const WORD = /\p{L}[\p{L}\p{M}]*|\p{N}+/gu;
const NUMBER_WORDS =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty'.split(
    ' ',
  );
const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'ru'];
/** What dates, times and amounts gain when they are written in another form. */
const NOTATION = ['0', '0', 't', 'am', 'pm', 'st', 'nd', 'rd', 'th'];
const RELATIVE_DAY =
  /\b(?:today|tonight|tomorrow|yesterday|weekend|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:next|last|this|in \w+) (?:day|week|month)s?)\b/i;
const UNSPACED_WORD = /^[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Thai}]{2,}$/u;
const MAX_QUERY_WORDS = 5;
const ONE_DATE = /^(?:20\d\d-[01]\d-[0-3]\d|[0-3]?\d[./][0-3]?\d[./]20\d\d)$/;

const wordsIn = (text: string): string[] => text.normalize('NFKC').match(WORD) ?? [];

let months: Map<string, number> | undefined;

function monthNumbers(): Map<string, number> {
  const named = (language: string, month: 'long' | 'short'): [string, number][] => {
    const format = new Intl.DateTimeFormat(language, { month });
    return Array.from({ length: 12 }, (_, index) => [squash(format.format(new Date(2000, index, 15))), index + 1]);
  };
  months ??= new Map([...LANGUAGES.flatMap((language) => named(language, 'long')), ...named('en', 'short')]);
  return months;
}

/** A word in the one form in which it is compared: `March`, `three` and `03` are all `3`. */
function keyOf(word: string): string {
  const lower = word.toLowerCase();
  if (NUMBER_WORDS.includes(lower)) return String(NUMBER_WORDS.indexOf(lower));
  return String(monthNumbers().get(lower) ?? lower.replace(/^0+(?=\d)/, '').replace(/(?<=\p{L}{3})s$/u, ''));
}

/** An hour on the other clock, and a year in two digits. */
function otherFormsOf(key: string): string[] {
  const number = Number(key);
  if (number >= 1 && number <= 23) return [String(number < 12 ? number + 12 : number - 12)];
  return number >= 1900 && number < 2100 ? [String(number % 100)] : [];
}

/** Capitals and punctuation could carry a message of their own, so only ordinary ones pass. */
function isPlainlyWritten(text: string): boolean {
  const words = wordsIn(text);
  const gaps = text.normalize('NFKC').split(WORD);
  const isOrdinaryCase = (word: string): boolean => /^(?:\p{Lu}?\P{Lu}*){1,2}$|^\P{Ll}*$/u.test(word);
  return (
    words.every(isOrdinaryCase) && gaps.every((gap) => /^[\x20-\x7e\p{Sc}]{0,3}$/u.test(gap)) && text.length < 1000
  );
}

/** Whether the text is one unbroken span of the source, apart from white space. */
export function isSpanOf(text: string, source: string): boolean {
  const spaced = (each: string): string => each.replace(/\s+/g, ' ');
  if (/\s{4}/.test(text)) return source.includes(text);
  return (
    spaced(source).includes(spaced(text).trim()) ||
    (isPlainlyWritten(text) && spaced(source.toLowerCase()).includes(text.trim().toLowerCase()))
  );
}

/** Whether the text is made of the user's words, each no more often than they used it. Dates and numbers may be in any form. */
export function isOwnWords(text: string, said: string): boolean {
  if (isSpanOf(text, said)) return true;
  if (!isPlainlyWritten(text)) return false;
  // A phone number or an amount may be grouped in another way.
  if (squash(text).length >= 3 && squash(said).includes(squash(text))) return true;
  // These scripts put no space between words, so a query's words are parts of the user's sentence.
  const parts = text.split(' ');
  if (parts.length <= MAX_QUERY_WORDS && parts.every((part) => UNSPACED_WORD.test(part) && said.includes(part)))
    return true;
  if (RELATIVE_DAY.test(said) && ONE_DATE.test(text)) return true;
  const keys = wordsIn(said).map(keyOf);
  const unused = [...keys, ...keys.flatMap(otherFormsOf), ...NOTATION, String(new Date().getFullYear())];
  return wordsIn(text).every((word) => {
    const at = unused.indexOf(keyOf(word));
    if (at >= 0) unused.splice(at, 1);
    return at >= 0;
  });
}
