// What changed between two captures of the same document.

import { shorten } from '../text.js';
import type { Capture, Line } from './capture.js';
import { LIST_MARK } from './injected/protocol.js';
import type { ElementAddress, Refs } from './refs.js';
import { defuse, elementsIn, mapElements, plainText, renderInOrder } from './render.js';

const SHOWN_REMOVALS = 6;

export interface Difference {
  added: Line[];
  removed: Line[];
  /** The lines that stayed are in another order; `added` then holds the whole stretch. */
  reordered: boolean;
  /** The lines are under another heading now; `added` then holds those that stayed too. */
  retitled: boolean;
}

const idsOf = (line: Line): string[] => elementsIn(line).map(({ id }) => `${line.document.documentId} ${id}`);

const inReach = (line: Line): boolean => line.place !== 'm';

export const isBehindModal = ({ lines }: Capture): boolean => !lines.every(inReach);

/** Without their digits, since a count in a heading does not make it another. */
const headingsIn = (lines: Line[]): string[] =>
  lines.flatMap(({ text }) => (/^#{1,6} /.test(text) ? plainText(text).replace(/\p{N}+/gu, '') : []));

/** Splits lines into those that the other side has too, counting repeats, and the rest. */
function partition(lines: Line[], others: Line[], keyOf: (line: Line) => string): { common: string[]; only: Line[] } {
  const counts = new Map<string, number>();
  for (const key of others.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  const common: string[] = [];
  const only = lines.filter((line) => {
    const key = keyOf(line);
    const left = counts.get(key) ?? 0;
    counts.set(key, left - 1);
    if (left > 0) common.push(key);
    return left <= 0;
  });
  return { common, only };
}

/** `known` are elements whose new value the result states anyway. */
export function compare(before: Capture, after: Capture, known: ElementAddress[] = []): Difference {
  const keyOf = ({ text, document }: Line): string => {
    const own = known.filter(({ documentId }) => documentId === document.documentId);
    const blanked =
      own.length === 0
        ? text
        : mapElements(text, ({ id }, marked) => (own.some((it) => it.id === id) ? `#${id}` : marked));
    // The items after one that came or went have other numbers, and are no news for that.
    return document.documentId + blanked.replace(LIST_MARK, '- ');
  };
  const isSame = (a: Line | undefined, b: Line | undefined): boolean =>
    a !== undefined && b !== undefined && keyOf(a) === keyOf(b);
  const shorter = Math.min(before.lines.length, after.lines.length);
  let start = 0;
  while (start < shorter && isSame(before.lines[start], after.lines[start])) start++;
  let end = 0;
  while (start + end < shorter && isSame(before.lines.at(-1 - end), after.lines.at(-1 - end))) end++;
  const old = before.lines.slice(start, before.lines.length - end);
  const now = after.lines.slice(start, after.lines.length - end);

  const gone = partition(old, now, keyOf);
  const come = partition(now, old, keyOf);
  // Only lines that occur once can show an order: of two equal lines, nobody can say which one went.
  const repeated = new Set([...gone.only, ...come.only].map(keyOf));
  const orderOf = (keys: string[]): string => keys.filter((key) => !repeated.has(key)).join('\n');
  const reordered = orderOf(gone.common) !== orderOf(come.common);
  // Another record in the same view: a line that both have is news of the second, and belongs under its own heading.
  const [oldHeadings, newHeadings] = [headingsIn(gone.only), headingsIn(come.only)];
  const retitled =
    oldHeadings.length > 0 &&
    come.only.length > newHeadings.length &&
    newHeadings.some((heading) => !oldHeadings.includes(heading));
  const behindDialog = new Set(come.only.filter((line) => !inReach(line)).flatMap(idsOf));
  return {
    added: (reordered || retitled ? now : come.only).filter(inReach),
    removed: gone.only.filter((line) => inReach(line) && !idsOf(line).some((id) => behindDialog.has(id))),
    reordered,
    retitled,
  };
}

export function renderDifference(
  { added, removed, reordered, retitled }: Difference,
  refs: Refs,
  budget: number,
): string {
  const wereThere = new Set(removed.flatMap(idsOf));
  const stillThere = new Set(added.flatMap(idsOf));
  // A line whose elements are all in the new lines has merely changed, and the new line says how.
  const gone = removed.filter((line) => idsOf(line).length === 0 || !idsOf(line).every((id) => stillThere.has(id)));
  const wordsOf = (line: Line): string => plainText(line.text).trim().replace(LIST_MARK, '');
  // A re-render gives the same line new refs: don't report it as removed.
  const renewed = reordered ? [] : added.filter((line) => !idsOf(line).every((id) => wereThere.has(id)));
  const goneText = partition(gone, renewed, wordsOf)
    .only.map((line) => defuse(shorten(wordsOf(line), 80)))
    .filter(Boolean);
  const lines = [
    ...goneText.slice(0, SHOWN_REMOVALS).map((text) => `- ${text}`),
    goneText.length > SHOWN_REMOVALS && `- (and ${goneText.length - SHOWN_REMOVALS} more lines)`,
    retitled ? 'That part now reads:' : reordered && 'In a new order:',
    renderInOrder(added, refs, budget, '+ ').text,
  ];
  return lines.filter(Boolean).join('\n');
}
