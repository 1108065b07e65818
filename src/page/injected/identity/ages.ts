// Recognises an age, such as "2 min ago" or "vor 3 Tagen", in the ways that the browser itself would write it.
import { AGES_IN_WORDS } from '../widgets/ages.js';

const SECONDS = { second: 1, minute: 60, hour: 3600, day: 86_400, week: 604_800, month: 2_629_800, year: 31_557_600 };
/** Between them, these take every plural form of every language. */
const SAMPLES = [1, 2, 3, 5, 11, 21];
/** Stands in a text where an age was. Page text holds no control characters. */
export const AGE = '\x08';

interface Phrase {
  pattern: RegExp;
  seconds: number;
}

const literally = (text: string): string =>
  RegExp.escape(text)
    .replace(/\\x20|\\xa0|\\u202f/g, ' ?')
    .replaceAll('\\.', '\\.?');

function phrasesIn(language: string): [source: string, seconds: number][] {
  return (['long', 'short', 'narrow'] as const).flatMap((style) => {
    const format = new Intl.RelativeTimeFormat(language, { style });
    return Object.entries(SECONDS).flatMap(([unit, seconds]) =>
      SAMPLES.flatMap((sample): [string, number][] => {
        const parts = format.formatToParts(-sample, unit as keyof typeof SECONDS);
        // French and Russian abbreviate "2 min ago" as "-2 min", which is as likely an amount.
        if (/^[-−]/.test(parts[0]?.value ?? '')) return [];
        const source = parts.map(({ type, value }) => (type === 'integer' ? '\\p{Nd}+' : literally(value))).join('');
        return [[source, seconds]];
      }),
    );
  });
}

let known: { language: string; phrases: Phrase[]; any: RegExp } | undefined;

function wordings(): NonNullable<typeof known> {
  const language = /^[a-z]{2,3}(-[a-z]{2}\b)?/i.exec(document.documentElement.lang)?.[0] ?? 'en';
  if (known?.language === language) return known;
  const languages = [...new Set([language, navigator.language, 'en'])];
  // The longest wording goes first, so that none of it is left behind.
  const sources = [...new Map([...AGES_IN_WORDS, ...languages.flatMap(phrasesIn)])].sort(
    ([a], [b]) => b.length - a.length,
  );
  known = {
    language,
    phrases: sources.map(([source, seconds]) => ({ pattern: new RegExp(`^(?:${source})$`, 'iu'), seconds })),
    any: new RegExp(sources.map(([source]) => source).join('|'), 'giu'),
  };
  return known;
}

/** The text with `AGE` in place of each age, and those ages in seconds. */
export function takeAges(text: string): { rest: string; ages: number[] } {
  // Setting up Intl takes milliseconds, which most texts are spared.
  if (!/\p{Nd}|ago|now/iu.test(text)) return { rest: text, ages: [] };
  const { phrases, any } = wordings();
  const ages: number[] = [];
  const rest = text.replace(any, (age) => {
    const { seconds = 0 } = phrases.find(({ pattern }) => pattern.test(age)) ?? {};
    ages.push(seconds * Number(/\d+/.exec(age)?.[0] ?? 1));
    return AGE;
  });
  return { rest, ages };
}
