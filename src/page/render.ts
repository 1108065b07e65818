// Turns captured lines into the text that people and models read.

import { counted, shorten } from '../text.js';
import type { Capture, Line } from './capture.js';
import { CLOSE, CONTINUES, ELEMENTS, FIELD, OPEN, PARTLY_DRAWN } from './injected/protocol.js';
import type { Refs } from './refs.js';
import type { ShownElement } from './results.js';

/** Page text that a reader could take for the start of an element. */
const IMITATION = /\[(?=\s*e\d+\s)/gi;
/** What a ref, its brackets and its quotes add to an element's words. */
const TOKENS_PER_ELEMENT = 4;
const CUT_NOTE = '(The page has more than 10 million characters, and is cut here.)';

export type MarkedElement = Omit<ShownElement, 'ref' | 'more'> & { id: number };

export function mapElements(text: string, replace: (element: MarkedElement, marked: string) => string): string {
  return text.replace(ELEMENTS, (marked, fields: string) => {
    const [id, role = '', name = '', states = ''] = fields.split(FIELD);
    return replace({ id: Number(id), role, name, states: states.trim() }, marked);
  });
}

export function elementsIn({ text }: Pick<Line, 'text'>): MarkedElement[] {
  const elements: MarkedElement[] = [];
  mapElements(text, (element) => String(elements.push(element)));
  return elements;
}

export function defuse(text: string): string {
  return text.replace(IMITATION, '(');
}

export function formatElement(
  ref: string,
  { role, name, states }: Omit<MarkedElement, 'id' | 'states'> & { states?: string },
): string {
  return `[${[ref, role, name && JSON.stringify(name.replace(CONTINUES, '…')), states].filter(Boolean).join(' ')}]`;
}

/** A line as plain text: an element is its name, and a field its value too. `ticks` tells which boxes are checked. */
export function plainText(text: string, { ticks = false } = {}): string {
  return mapElements(text, ({ role, name, states }) => {
    const value = /(?:^| )=("(?:[^"\\]|\\.)*")/.exec(states)?.[1];
    const rest = states.endsWith(PARTLY_DRAWN) && ticks ? ` (${PARTLY_DRAWN})` : '';
    if (value) return ` ${name && `${name}: `}${JSON.parse(value).replace(/\s+/g, ' ')}${rest} `;
    if (rest) return ` ${name}${rest} `;
    const tick = ticks && /(^| )checked\b/.test(states) ? '(checked) ' : '';
    return name.endsWith(CONTINUES) ? tick : role === 'link' ? name : ` ${name} ${tick}`;
  })
    .replace(/(?<=\S) {2,}(?=\S)/g, (gap) => (text.includes(OPEN) ? ' ' : gap))
    .replace(text.startsWith(OPEN) ? /^ +| +$/g : / +$/, '');
}

export function renderLine(line: Line, refs: Refs): string {
  if (line.place === 'm') return defuse(plainText(line.text));
  return mapElements(defuse(line.text), (element) =>
    formatElement(refs.of({ ...line.document, id: element.id }), element),
  );
}

/** Close to o200k on prose and code, and on the high side for other scripts. */
export function estimateTokens(text: string): number {
  const wide = text.match(/[^\0-\u052f]/g)?.length ?? 0;
  const digitsAndSigns = text.match(/[\d!-/:-@[-`{-~]/g)?.length ?? 0;
  const elements = text.split(OPEN).length - 1;
  return 1 + wide + digitsAndSigns / 2 + (text.length - wide - digitsAndSigns) / 4.4 + elements * TOKENS_PER_ELEMENT;
}

/** Cuts a line to a budget, never inside an element. */
function cutLine(line: Line, tokens: number): Line {
  const cut = line.text.slice(0, Math.floor((line.text.length * tokens) / estimateTokens(line.text)));
  const whole = cut.lastIndexOf(OPEN) > cut.lastIndexOf(CLOSE) ? cut.slice(0, cut.lastIndexOf(OPEN)) : cut;
  return { ...line, text: `${whole.toWellFormed()}…` };
}

/** The lines that fit, by their index, taking them in the order given. */
export function fit(lines: Line[], order: Iterable<number>, budget: number): Map<number, Line> {
  const chosen = new Map<number, Line>();
  let left = budget;
  for (const index of order) {
    const line = lines[index] as Line;
    const cost = estimateTokens(line.text);
    if (cost > left) {
      if (left > budget / 4) chosen.set(index, cutLine(line, left));
      break;
    }
    chosen.set(index, line);
    left -= cost;
  }
  return chosen;
}

export function headerOf({ title, url }: Pick<Capture, 'title' | 'url'>): string {
  return `${defuse(title) || '(no title)'} | ${shorten(url, 300)}`;
}

export interface View {
  text: string;
  truncated: boolean;
  /** The lines that `text` shows. */
  lines: Line[];
  linesAbove?: number;
}

/** Shows what is on screen, then what is below it, then what is above, until the budget is spent. */
export function renderView(captured: Capture, refs: Refs, budget: number): View {
  const whole = budget === Number.POSITIVE_INFINITY;
  const lines = captured.lines.filter(({ place }) => whole || place !== 'm');
  const notes: string[] = [];
  if (captured.lines.some(({ place }) => place === 'm')) {
    notes.push(
      whole
        ? '(Text without refs is out of reach, behind a dialog or inert.)'
        : '(The rest of the page is out of reach, behind a dialog or inert.)',
    );
  }
  const last = captured.cut && lines.at(-1);
  if (last) lines.push({ ...last, text: CUT_NOTE, unread: true });
  const viewOf = (shown: Line[], truncated: boolean): View => ({
    text: [...shown.map((line) => renderLine(line, refs)), ...notes].join('\n'),
    truncated,
    lines: shown,
  });
  if (whole) return viewOf(lines, captured.cut);

  const at = (place: string): number[] => lines.flatMap((line, index) => (line.place === place ? index : []));
  const chosen = fit(lines, [...at('s'), ...at('b'), ...at('a').reverse()], budget);
  const shown = [...chosen].sort(([a], [b]) => a - b).map(([, line]) => line);
  const missing = (indexes: number[]): number => indexes.filter((index) => chosen.get(index) !== lines[index]).length;
  const gaps = [
    [missing(at('a')), captured.skippedAbove, 'above'],
    [missing([...at('s'), ...at('b')]), captured.skippedBelow, 'below'],
  ] as const;
  const leftOut = gaps
    .filter(([count, more]) => count > 0 || more)
    .map(([count, more, where]) => `${more ? 'more' : counted(count, 'line')} ${where}`);
  if (leftOut.length > 0)
    notes.push(
      `(Not shown: ${leftOut.join(', ')}. Scroll, or snapshot with --find TEXT, --outline, --scope TARGET or --full.)`,
    );
  if (lines.length === 0 && notes.length === 0) notes.push('(The page is empty.)');
  const linesAbove = captured.skippedAbove ? undefined : gaps[0][0];
  return { ...viewOf(shown, leftOut.length > 0 || captured.cut), linesAbove };
}

/** Shows lines from the first on, until the budget is spent. */
export function renderInOrder(lines: Line[], refs: Refs, budget: number, lead = ''): View {
  const chosen = fit(lines, lines.keys(), budget);
  const rest = lines.filter((line, index) => chosen.get(index) !== line).length;
  const shown = [...chosen.values()].map((line) => lead + renderLine(line, refs));
  return {
    text: [...shown, ...(rest > 0 ? [`(${counted(rest, 'more line')} not shown.)`] : [])].join('\n'),
    truncated: rest > 0,
    lines: [...chosen.values()],
  };
}

/** Page text inside a message. */
export function quote(text: string): string {
  return JSON.stringify(defuse(shorten(text, 100)));
}
