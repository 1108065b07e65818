// Picks the part of a long page that an instruction is about.

import { estimateTokens } from '../../page/render.js';
import type { ViewLine } from '../../page/results.js';
import { elementsOf, keyOf, plainLine, textOf } from '../../page/view-lines.js';
import { piecesOf } from './page-text.js';

const GAP = plainLine('…');
const NAME_SHARE = 3;
const CONTROL_BONUS = 1.5;
const NEARBY_SHARE = 0.4;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
const FILLER = new Set('a an the to of in on at for with and or that this it click press please'.split(' '));

interface Piece {
  line: ViewLine;
  text: string;
  terms: Set<string>;
  /** The terms of each control's name. */
  names: Set<string>[];
  /** The indexes of the first piece of its line, and of the heading above it. */
  start: number;
  heading: number;
}

/** Words without their commonest endings, and pairs of them, which is what makes a phrase count for more. */
function termsOf(text: string): Set<string> {
  const plain = text.toLowerCase().normalize('NFD').replace(/\p{M}/gu, '').replace(UNSPACED, ' $& ');
  const words = (plain.match(/[\p{L}\d]+/gu) ?? [])
    .filter((word) => !FILLER.has(word))
    .map((word) => (word.length > 4 ? word.replace(/(?:ing|ed|es|s|e)$/, '') : word.replace(/(?<=...)s$/, '')));
  return new Set([...words, ...words.slice(1).map((word, index) => `${words[index]} ${word}`)]);
}

function split(lines: ViewLine[]): Piece[] {
  const pieces: Piece[] = [];
  let heading = -1;
  for (const line of lines) {
    const start = pieces.length;
    if (line.kind === 'heading') heading = start;
    for (const piece of piecesOf(line)) {
      const names = elementsOf([piece]).map(({ name }) => termsOf(name));
      pieces.push({ line: piece, text: textOf(piece), terms: termsOf(keyOf(piece)), names, start, heading });
    }
  }
  return pieces;
}

/** The indexes of the pieces that share words with the query, best first. Rare words and whole names count more. */
function rank(pieces: Piece[], query: string): number[] {
  const scores = pieces.map(() => 0);
  const wanted = termsOf(query);
  const isWanted = (name: Set<string>): boolean => [...name].every((term) => wanted.has(term));
  for (const term of wanted) {
    const has = pieces.map(({ terms }) => terms.has(term));
    const weight = Math.log(pieces.length / has.filter(Boolean).length);
    pieces.forEach(({ heading, names }, index) => {
      const own = (): number => (names.some((name) => name.has(term) && isWanted(name)) ? NAME_SHARE : 1);
      const share = has[index] ? own() : has[index - 1] || has[index + 1] || has[heading] ? NEARBY_SHARE : 0;
      if (share) scores[index] = (scores[index] ?? 0) + weight * share;
    });
  }
  return pieces
    .map(({ names }, index) => ({ index, score: (scores[index] ?? 0) * (names.length ? CONTROL_BONUS : 1) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ index }) => index);
}

/** The lines that best fit the query, in page order and with their surroundings. Those in `shown` are left out. */
export function relevantPart(lines: ViewLine[], query: string, budget: number, shown = new Set<string>()): ViewLine[] {
  const pieces = split(lines);
  const chosen = new Set<number>();
  let left = budget;
  const take = (indexes: number[]): boolean => {
    const isNew = (index: number): boolean => !chosen.has(index) && !shown.has(pieces[index]?.text ?? '');
    const fresh = [...new Set(indexes)].filter((index) => pieces[index] && isNew(index));
    const cost = fresh.reduce((sum, index) => sum + estimateTokens(pieces[index]?.text ?? '') + 1, 0);
    if (cost > left) return false;
    for (const index of fresh) chosen.add(index);
    left -= cost;
    return true;
  };
  const takeEnds = (reserve: number): void => {
    for (let step = 0; step < pieces.length && left > reserve; step++) {
      if (!take([step, pieces.length - 1 - step])) break;
    }
  };
  // "The last row" and "the link at the bottom" share no word with what they mean.
  takeEnds(budget * 0.88);
  for (const index of rank(pieces, query)) {
    const { start, heading } = pieces[index] as Piece;
    if (!take([index, start, heading, index - 1, index + 1]) && !take([index, start])) break;
  }
  takeEnds(0);
  return pieces.flatMap(({ line }, index) =>
    chosen.has(index) ? line : index === 0 || chosen.has(index - 1) ? GAP : [],
  );
}
