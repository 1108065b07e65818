// All that the model has been shown, against which its last word is checked.
import { changesPage } from '../../guard/traits.js';
import { shorten } from '../../text.js';
import type { Step } from './events.js';

const DIGITS = String.raw`\d+(?:[.,'’]\d+|[ \u00a0\u202f]\d{3}(?!\d))*`;
const FIGURE = new RegExp(DIGITS, 'g');
const OPERAND = String.raw`\p{Sc}?\s?${DIGITS}\s?\p{Sc}?`;
const CALCULATION = new RegExp(
  String.raw`((?:${OPERAND}\s*[-+−×x*/÷]\s*){1,200}${OPERAND})\s*[=≈]\s*[-−]?\p{Sc}?\s?(${DIGITS})`,
  'gu',
);
const QUOTATION = /["“„«]([^"“”„«»\n]{4,})["”“»]/g;
const LIST_NUMBER = /^\s*\d+[.)]\s/gm;
const MAX_NAMED = 5;

/** What a figure may mean: `1,250` is one number in English and another in German. */
function valuesOf(figure: string): number[] {
  const bare = figure.replace(/['’\s]/g, '');
  const grouped = (mark: string): string => bare.replace(new RegExp(`[${mark}](?=\\d{3}(?!\\d))`, 'g'), '');
  return [Number(grouped(',')), Number(grouped('.').replace(',', '.'))].filter(Number.isFinite);
}

const loosely = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

function resultOf(calculation: string): number {
  const terms: number[] = [];
  for (const [, sign = '+', figure = ''] of calculation.matchAll(
    new RegExp(String.raw`([-+−×x*/÷])?[\s\p{Sc}]*(${DIGITS})`, 'gu'),
  )) {
    const value = valuesOf(figure)[0] ?? Number.NaN;
    if ('+-−'.includes(sign)) terms.push(sign === '+' ? value : -value);
    else terms.push((terms.pop() ?? 0) * ('/÷'.includes(sign) ? 1 / value : value));
  }
  return terms.reduce((sum, term) => sum + term, 0);
}

export class Evidence {
  /** Set once the model has seen a screenshot, which may have shown it anything. */
  hasPictures = false;
  private readonly numbers = new Set<number>();
  private readonly texts: string[] = [];

  add(text: string): void {
    this.texts.push(text);
    // The parts count too: a date or a list of numbers may look like one figure.
    for (const figure of [
      ...(text.match(FIGURE) ?? []),
      ...(text.match(/\d+(?:\.\d+)?/g) ?? []),
      ...(text.match(/\d+/g) ?? []),
    ])
      for (const value of valuesOf(figure)) this.numbers.add(value);
  }

  has(text: string): boolean {
    return this.texts.some((each) => each.includes(text));
  }

  /** Takes in the result of each calculation in the model's own words that is right and starts from known figures. */
  addDerived(text: string): void {
    for (const [, calculation = '', result = ''] of text.matchAll(CALCULATION)) {
      const decimals = /[.,](\d{1,2})$|\.(\d+)$/.exec(result)?.[0].slice(1).length ?? 0;
      const exact = Math.abs(resultOf(calculation));
      const right = valuesOf(result).find((value) => Math.abs(value - exact) <= 0.5001 * 10 ** -decimals);
      if (right !== undefined && this.unseenFigures(calculation, 100).length === 0) this.numbers.add(right);
    }
  }

  /** The figures and quotations in an answer, and the figures in its data, that nothing has shown. */
  unseenIn(answer: string, data?: unknown): string[] {
    if (this.hasPictures) return [];
    const values: string[] = [];
    JSON.stringify(data, (_, value) => {
      if (typeof value === 'number' || typeof value === 'string') values.push(String(value));
      return value;
    });
    const figures = [answer.replace(LIST_NUMBER, ''), ...values].flatMap((text) => this.unseenFigures(text));
    // An answer in JSON has quotes around words of its own.
    const quotations = /^\s*[[{]/.test(answer) ? [] : [...answer.matchAll(QUOTATION)].map(([, words = '']) => words);
    const shown = quotations.length > 0 ? loosely(this.texts.join('')) : '';
    const invented = quotations.filter(
      (words) => !words.split(/…|\.\.\./).every((part) => shown.includes(loosely(part))),
    );
    return [...new Set([...figures, ...invented.map((words) => `"${shorten(words, 60)}"`)])].slice(0, MAX_NAMED);
  }

  /** A whole number up to `countable` is as a rule the model's own count of something. */
  private unseenFigures(text: string, countable = 9): string[] {
    const isKnown = (value: number): boolean =>
      this.numbers.has(value) || (Number.isInteger(value) && value <= countable);
    const isSeen = (figure: string): boolean => {
      const values = valuesOf(figure);
      // A date, a version or a list of numbers is no one value.
      const parts = values.length === 0 || /\s/.test(figure) ? figure.split(/\D/).map(Number) : undefined;
      return values.some(isKnown) || Boolean(parts?.every(isKnown));
    };
    return (text.match(FIGURE) ?? []).filter((figure) => !isSeen(figure));
  }
}

/** Why the steps do not bear out a claim of success, if they do not. */
export function doubtAbout(steps: Step[]): string | undefined {
  const actions = steps.filter(({ source, action }) => source !== 'start' && changesPage(action));
  const unknown = actions.findLast(({ error }) => error?.code === 'OUTCOME_UNKNOWN');
  if (unknown) return `The outcome of ${unknown.description} is unknown.`;
  const last = actions.at(-1);
  return last?.success === false ? `The last action failed: ${last.description}.` : undefined;
}
