// Ten "Delete" buttons differ only in the row or card that they are in. This finds that row, and the text that names it.

import { simplify } from '../protocol.js';
import { isDrawnOption } from '../widgets/drawn-options.js';
import { dropdownOf, dropdownWrappedBy } from '../widgets/dropdown.js';
import { memo } from './memo.js';
import { DIALOG } from './roles.js';
import { forEachPart, parentOf } from './tree.js';
import { oneLine } from './visibility.js';

const MAX_PIECES = 8;
const MAX_LEVELS = 10;
const LISTED = 'tr, li, article, [role=row], [role=listitem], [role=article], [role=treeitem]';
/** Text that says nothing of which row this is. */
const NOT_IDENTITY =
  'button, select, textarea, output, time, svg, [contenteditable], [role=alert], [role=status], [role=timer], [role=button], [role=textbox], [role=combobox]';

const BADGE = /(^|[\s_-])(badge|status|chip|pill)($|[\s_-])/i;
const INLINE_TITLE = /^(#text|span|b|strong|a)$/i;

const TIMES = /\d+\s*[a-z]+ ago|just now|\d{1,2}:\d\d(:\d\d)?(\s?[ap]m)?/gi;
/** A number before a word, in brackets or after a colon is a count. One after a word, as in "Order 17", is a name. */
const COUNTS = /(?<![\d#])\d{1,3}(?= ?[\p{L}%])|(?<=\()\d+(?=\))|(?<=: ?)\d{1,3}(?!\d)/gu;

export interface RowContext {
  row: Element;
  /** The pieces of text that must stay for it to be the same row. */
  keys: string[];
  /** The first key as the page shows it. */
  label: string;
  /** Whether the page marks it as one of a list. */
  listed: boolean;
}

const steady = memo((piece: string): string =>
  /\d|just now/i.test(piece) ? piece.replace(TIMES, '').replace(COUNTS, '#').trim() : piece,
);
const isPartOf = (name: string, piece: string): boolean => ` ${name} `.includes(` ${piece} `);
const isWordy = (piece: string): boolean => /\p{L}/u.test(piece) && !piece.endsWith(':');

/** The first few runs of text in an element. */
export const piecesOf = memo((element: Element): string[] => {
  const pieces: string[] = [];
  // Frameworks split "Order {id}" over several text nodes.
  let run = '';
  const endRun = (): void => {
    if (run && /[\p{L}\p{N}]/u.test(run)) pieces.push(oneLine(run).slice(0, 80));
    run = '';
  };
  const visit = (node: Element | string): void => {
    if (pieces.length >= MAX_PIECES) return;
    if (typeof node === 'string') {
      run += node.slice(0, 400);
    } else {
      endRun();
      if (node.matches(NOT_IDENTITY) || BADGE.test(node.getAttribute('class') ?? '') || dropdownWrappedBy(node)) return;
      if (node.checkVisibility() || node.localName === 'slot') forEachPart(node, visit);
      endRun();
    }
  };
  forEachPart(element, visit);
  endRun();
  return pieces;
});

/** Whether one of them is this text, give or take its case and how long ago something was. */
export function hasPiece(element: Element, text: string): boolean {
  const essence = (piece: string): string => simplify(piece.replace(TIMES, '').trim() || piece);
  return piecesOf(element).some((piece) => essence(piece) === essence(text));
}

const shapeOf = memo((element: Element): string => {
  const firstClass = /\S+/.exec(element.getAttribute('class') ?? '')?.[0];
  return `${firstClass} ${element.firstElementChild?.localName} ${element.lastElementChild?.localName}`;
});

export function alikeNeighbours(element: Element, listed: boolean): Element[] {
  const isAlike = (other: Element | null): other is Element =>
    other?.localName === element.localName && (listed || shapeOf(other) === shapeOf(element));
  return [element.previousElementSibling, element.nextElementSibling].filter(isAlike);
}

function keysAmong(pieces: string[], neighbours: Element[]): string[] {
  const others = neighbours.map(piecesOf);
  const isTelling = (piece: string): boolean => !others.some((its) => its.includes(piece)) && steady(piece) !== '';
  const isWords = (piece: string): boolean => isTelling(piece) && isWordy(steady(piece));
  // A lone word in lower case is more often a state, such as "online", than a name.
  const wordy = pieces.find((piece) => isWords(piece) && !/^\p{Ll}+$/u.test(piece)) ?? pieces.find(isWords);
  if (wordy === undefined) return pieces.filter(isTelling).slice(0, 1);
  const lasting = steady(wordy);
  const key = lasting === wordy || others.flat().map(steady).includes(lasting) ? wordy : lasting;
  const [first = ''] = pieces;
  return /^#\d+$|^\d{3,}$/.test(first) ? [key, first] : [key];
}

function findKeys(element: Element): { keys: string[]; listed: boolean } | undefined {
  if (/^(td|th|tbody|label|main|body|html)$/.test(element.localName)) return undefined;
  const wordsOf = (source: Element, count: number): string[] =>
    piecesOf(source).map(steady).filter(isWordy).slice(0, count);
  if (element.matches(DIALOG)) return { keys: wordsOf(element, 2), listed: false };
  const listed = element.matches(LISTED);
  const neighbours = alikeNeighbours(element, listed);
  if (listed || neighbours.length > 0) return { keys: keysAmong(piecesOf(element), neighbours), listed };
  // A card or row that stands alone goes by its heading or its first words.
  const first = element.firstElementChild;
  if (first && /^h[1-6]$/.test(first.localName) && first.checkVisibility()) return { keys: wordsOf(first, 1), listed };
  const start = element.firstChild?.textContent?.trim() ? element.firstChild : first;
  const isLine =
    element.childElementCount < 5 &&
    INLINE_TITLE.test(start?.nodeName ?? '') &&
    element.lastElementChild?.localName === 'button';
  return isLine || /(^|[\s_-])(card|item)(\s|$)/i.test(element.getAttribute('class') ?? '')
    ? { keys: wordsOf(element, 1), listed }
    : undefined;
}

const asRow = memo((row: Element): RowContext | undefined => {
  const found = findKeys(row);
  const key = found?.keys[0];
  if (!found || key === undefined) return undefined;
  return { row, ...found, label: piecesOf(row).find((piece) => piece === key || steady(piece) === key) ?? key };
});

/** A dropdown's own value is no part of its surroundings. */
function surroundingOf(element: Element): Element | undefined {
  return parentOf((element.localName === 'input' && dropdownOf(element)?.box) || element);
}

/** The rows and cards around an element, nearest first. */
export function* rowsAround(element: Element): Generator<RowContext> {
  // The rows beside it change as its list scrolls.
  if (isDrawnOption(element)) return;
  let around = surroundingOf(element);
  for (let level = 0; around && level < MAX_LEVELS; level++, around = parentOf(around)) {
    const context = asRow(around);
    if (context) yield context;
  }
}

/** The nearest row that is named by something other than the element itself. */
export function contextOf(element: Element, name: string): RowContext | undefined {
  for (const context of rowsAround(element)) if (!isPartOf(name, context.label)) return context;
  return undefined;
}

/** The first words near an element that is in no row. */
export function nearbyWords(element: Element, name: string): string {
  let around = surroundingOf(element);
  for (let level = 0; around && around !== document.body && level < 3; level++, around = parentOf(around)) {
    const words = piecesOf(around)
      .map(steady)
      .find((piece) => isWordy(piece) && !isPartOf(name, piece));
    if (words) return words;
  }
  return '';
}

/** Whether the element is still in a row with these keys. Neighbours come and go, so the row is sought afresh. */
export function isInRow(element: Element, name: string, keys: string[]): boolean {
  if (keys.length === 0) return true;
  const row = contextOf(element, name)?.row;
  // With no row, the last of a list may be all that is left: its nearest text stands in for the row.
  let around = row ?? surroundingOf(element);
  while (!row && around && piecesOf(around).every((piece) => isPartOf(name, piece))) around = parentOf(around);
  const pieces = around && around !== document.body ? piecesOf(around) : [];
  return keys.every((key) => pieces.some((piece) => piece === key || steady(piece) === key));
}
