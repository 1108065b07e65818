// What an element stood for when it got its ref, and whether an element stands for that now.
import { memo } from '../dom/memo.js';
import { childrenOf, holds } from '../dom/tree.js';
import { slotOf } from '../widgets/virtual-lists.js';
import { takeAges } from './ages.js';
import { type RowText, wholeTextIn, wordsOnControl } from './row-text.js';
import { boxesAround, LISTED, type Row, repeats, rowOf } from './rows.js';
import { nearbyWords, subjectsOf } from './subjects.js';

export interface Identity {
  /** All the text of its row, a piece to a line. Absent outside a row. */
  text: string | undefined;
  /** The row begins with its own number in the list. */
  isNumbered: boolean;
  /** What else tells the row from its neighbours. That of a control may change when the control is used. */
  details: { words: string; control?: WeakRef<Element> }[];
  subjects: { box: WeakRef<Element>; pieces: string[] }[];
  nearby: string;
  /** How long its row's list is. A count over the list changes with it. */
  listLength: number;
  /** Counts the uses of the page's controls up to the time when this was taken. */
  uses: number;
}

/** A number that ends a name, as in "Order 17" or "#17", is part of it. Any other may be a count. */
const COUNT = /(?<![\p{Nd}#]|[\p{L}#][ -]?)\p{Nd}+|\p{Nd}+(?= \p{L}|\/)/gu;
const COUNT_IN_BRACKETS = /[(（]\p{Nd}{1,3}[)）]/gu;

let uses = 0;
const usedAt = new WeakMap<EventTarget, number>();

export function listenForUse(): void {
  const note = (event: Event): void => {
    uses++;
    for (const target of event.composedPath()) usedAt.set(target, uses);
  };
  for (const type of ['click', 'input', 'change']) addEventListener(type, note, { capture: true, passive: true });
}

const wasUsedSince = (element: Element | undefined, time: number): boolean =>
  element !== undefined && (usedAt.get(element) ?? 0) > time;

const joined = memo(({ pieces }: RowText): string => pieces.join('\n'));

function detailsOf(row: Row): Identity['details'] {
  const { pieces, passing, controls } = row.text;
  const neighbours = row.neighbours();
  const isAnonymous = pieces.length === 0 || neighbours.some((other) => joined(other) === joined(row.text));
  const details = controls.flatMap((control, index) => {
    const words = wordsOnControl(control);
    // A control with other words in each row holds the row's data. A quantity says little about which row it is.
    const differs = (other: RowText): boolean =>
      other.controls.length === controls.length &&
      wordsOnControl(other.controls[index] as Element).replace(COUNT, '') !== words.replace(COUNT, '');
    return words && (isAnonymous || neighbours.some(differs)) ? { words, control: new WeakRef(control) } : [];
  });
  const slot = isAnonymous ? slotOf(row.box) : '';
  return isAnonymous ? [...details, ...[...passing, slot].filter(Boolean).map((words) => ({ words }))] : details;
}

const positionsIn = memo((parent: ParentNode) => new Map(childrenOf(parent).map((child, at) => [child, at + 1])));

function isNumbered({ box, text }: Row): boolean {
  const number = /^(\d{1,4})\.?$/.exec(text.pieces[0] ?? '')?.[1];
  return number !== undefined && Number(number) === positionsIn(box.parentNode as ParentNode).get(box);
}

const lengthOf = memo((list: ParentNode): number => list.childElementCount);
const weakly = memo((box: Element) => new WeakRef(box));

const rowIdentity = memo((row: Row) => ({
  text: joined(row.text),
  isNumbered: isNumbered(row),
  details: detailsOf(row),
}));

export const identityOf = memo((element: Element): Identity => {
  const row = rowOf(element);
  const subjects = subjectsOf(element, row).map(({ box, pieces }) => ({ box: weakly(box), pieces }));
  const own = row ? rowIdentity(row) : { text: undefined, isNumbered: false, details: [] };
  const listLength = row ? lengthOf(row.box.parentNode as ParentNode) : 0;
  return { ...own, subjects, nearby: row ? '' : nearbyWords(element), listLength, uses };
});

/** Equal for elements that nothing tells apart. */
export function fingerprintOf({ text, details, subjects, nearby }: Identity): string {
  const titles = subjects.flatMap(({ pieces }) => pieces);
  return [text, nearby, ...titles, ...details.map(({ words }) => words)].join('\n');
}

const agesIn = memo(takeAges);

/** A row's text less what changes by itself: its ages, and its number in the list. */
export function lastingText({ text = '', isNumbered }: Pick<Identity, 'text' | 'isNumbered'>): string {
  return agesIn(isNumbered ? text.replace(/^.*\n?/, '') : text).rest;
}

/** Whether the row differs only by ages that have grown, or by its number, and no other row could pass for it. */
function hasOnlyAged(was: Identity, now: Identity, row: Row): boolean {
  const lasting = lastingText(was);
  if (was.isNumbered !== now.isNumbered || lasting !== lastingText(now) || !/[\p{L}\p{N}]/u.test(lasting)) return false;
  const [before, after] = [agesIn(was.text ?? '').ages, agesIn(now.text ?? '').ages];
  const isSame = (other: RowText): boolean => lastingText({ ...now, text: joined(other) }) === lasting;
  return after.every((age, index) => age >= (before[index] ?? 0)) && !row.others().some(isSame);
}

function hasSameRow(was: Identity, element: Element, wasUnique: () => boolean): boolean {
  const now = identityOf(element);
  const row = rowOf(element);
  // What stood alone may turn out to be a row, once a second one comes.
  if (was.text === undefined)
    return !row || !was.nearby || !repeats(row, element) || row.text.pieces.includes(was.nearby);
  // The last row of a list has no neighbours left to show that it is a row.
  const same = now.text === was.text ? row?.text : textAround(element, was.text, row);
  const text = same ?? (row && hasOnlyAged(was, now, row) && wasUnique() ? row.text : undefined);
  if (!text) return false;
  if (was.details.length === 0) return true;
  const present = new Set([...text.passing, ...text.controls.map(wordsOnControl), row && slotOf(row.box)]);
  const wasEdited = (control: Element | undefined): boolean =>
    wasUsedSince(control, was.uses) && text.controls.includes(control as Element);
  return was.details.every(({ words, control }) => present.has(words) || wasEdited(control?.deref()));
}

/** The box around the element that holds just this text. Inside a row that the page marks, only that row counts. */
function textAround(element: Element, wanted: string, row: Row | undefined): RowText | undefined {
  if (row?.box.matches(LISTED) || (row && repeats(row, element))) return undefined;
  const texts = boxesAround(element).values().map(wholeTextIn);
  const text = texts.find((each) => joined(each).length >= wanted.length);
  return text && joined(text) === wanted ? text : undefined;
}

/** `isLenient` lets counts change. Text may be added to a subject, as an error is to a dialog. */
function isSameSubject(was: string[], now: string[], isLenient: boolean): boolean {
  if (was.every((piece) => now.includes(piece))) return true;
  const steady = (piece: string): string =>
    agesIn(piece)
      .rest.replace(COUNT_IN_BRACKETS, '')
      .replace(isLenient ? COUNT : /^$/, '')
      .trim();
  const pieces = now.map(steady);
  return was.map(steady).every((piece) => piece === '' || pieces.includes(piece));
}

/** Whether the element that got the ref still stands for the same. It may have been moved to another group. */
export function stillStandsFor(element: Element, was: Identity, wasUnique: () => boolean): boolean {
  if (!hasSameRow(was, element, wasUnique)) return false;
  const { subjects, listLength } = identityOf(element);
  return was.subjects.every(({ box: weak, pieces }) => {
    const box = weak.deref();
    const same = subjects.find((subject) => subject.box.deref() === box);
    if (!box || !(same || holds(box, element))) return true;
    const now = same?.pieces ?? wholeTextIn(box).pieces;
    // A count that follows a click on the box's own controls is that click's effect.
    return isSameSubject(pieces, now, listLength !== was.listLength || wasUsedSince(box, was.uses));
  });
}

/** Whether an element that was drawn anew stands for what another did. */
export function standsInFor(element: Element, was: Identity, wasUnique: () => boolean): boolean {
  const now = identityOf(element);
  // The only row of a list was no row until a second one came, and its subject was then its text.
  if (was.text === undefined && now.text !== undefined) return now.text === was.subjects[0]?.pieces.join('\n');
  const titles = now.subjects.flatMap(({ pieces }) => pieces);
  const isLenient = now.listLength !== was.listLength || uses > was.uses;
  return (
    hasSameRow(was, element, wasUnique) &&
    was.subjects.every(({ pieces }) => isSameSubject(pieces, titles, isLenient)) &&
    (was.text !== undefined || isSameSubject([was.nearby], [now.nearby], isLenient))
  );
}
