// The words after `in`, in a target such as `button "Delete" in "Alice"`: writing them, and matching them.
import { shorten } from '../../../text.js';
import { PIECE_SEPARATOR } from '../../target.js';
import { DIALOG } from '../dom/roles.js';
import { childrenOf, lineage } from '../dom/tree.js';
import { simplify } from '../protocol.js';
import { isCalledBadge } from '../widgets/cards.js';
import { AGE, takeAges } from './ages.js';
import { identityOf, lastingText } from './identity.js';
import { type RowText, textOfNodes, wholeTextIn, wordsOnControl } from './row-text.js';
import { type Row, rowOf } from './rows.js';
import { subjectsOf } from './subjects.js';

/** Only so much of a piece is written, and compared. */
const PIECE_LENGTH = 80;
const LABEL_PIECES = 8;
/** A card that stands alone and is taller than this share of the screen is the page itself. */
const PAGE_SHARE = 0.6;

const isPartOf = (name: string, piece: string): boolean => ` ${name} `.includes(` ${piece} `);
const withoutAges = (piece: string): string => takeAges(piece).rest.replaceAll(AGE, '').trim();
const cut = (piece: string): string => piece.slice(0, PIECE_LENGTH).toWellFormed();

/** All that says which row an element is in, for a target that must find the same row another day. */
export function contextOf(element: Element, name: string): string | undefined {
  const identity = identityOf(element);
  const isAnonymous = (row: Row): boolean =>
    row.others().some(({ pieces }) => lastingText({ ...identity, text: pieces.join('\n') }) === lastingText(identity));
  const row = rowOf(element);
  const text =
    row && takeAges(identity.text ?? '').ages.length > 0 && isAnonymous(row) ? identity.text : lastingText(identity);
  const data = identity.details.flatMap(({ words, control }) => (control && control.deref() !== element ? words : []));
  const own = [...(text ?? '').replaceAll(AGE, '').split('\n'), ...data].map((piece) => piece.trim());
  const isTelling = (piece: string): boolean => /[\p{L}\p{N}]/u.test(piece) && !isPartOf(name, piece);
  const pieces = own.some(isTelling) ? own : (identity.subjects[0]?.pieces ?? []);
  return pieces.filter(isTelling).map(cut).join(PIECE_SEPARATOR) || undefined;
}

/** Whether each wanted piece is a whole piece of the text, in the same order. The words on controls may come anywhere. */
function hasPieces({ pieces, passing, controls }: RowText, context: string): boolean {
  const split = (text: string): string[] => text.split(PIECE_SEPARATOR);
  const isSame = (piece: string, wanted: string): boolean =>
    [piece, withoutAges(piece)].some((form) => simplify(cut(form)) === simplify(cut(wanted)));
  const ordered = pieces.flatMap((piece) => split(piece));
  const loose = [...passing, ...controls.map(wordsOnControl)];
  let next = 0;
  return split(context).every((wanted) => {
    const at = ordered.findIndex((piece, index) => index >= next && isSame(piece, wanted));
    if (at >= 0) next = at + 1;
    return at >= 0 || loose.some((piece) => isSame(piece, wanted));
  });
}

/** The candidates whose row, or else whose own part of the page, has this text. */
export function inContext(candidates: Element[], context: string): Element[] {
  const inRow = candidates.filter((candidate) => {
    const row = rowOf(candidate);
    return row && hasPieces(row.text, context);
  });
  if (inRow.length > 0) return inRow;
  const holders = Map.groupBy(candidates.flatMap(lineage), (around) => around);
  return candidates.filter((candidate) => {
    const row = rowOf(candidate);
    const titles = subjectsOf(candidate, row).map(({ pieces }) => ({ pieces, passing: [], controls: [] }));
    // Beyond its own row lies the text of other rows.
    const isOwn = (around: Element): boolean =>
      holders.get(around)?.length === 1 && around !== document.body && around !== document.documentElement;
    const hasOtherRows = row && (row.neighbours().length > 0 || candidates.length === 1);
    const own = hasOtherRows
      ? []
      : lineage(candidate)
          .filter(isOwn)
          .slice(0, candidates.length === 1 ? 3 : undefined);
    return [...titles, ...own.map(wholeTextIn)].some((text) => hasPieces(text, context));
  });
}

function isHeaderRow(row: Element): boolean {
  return (
    row.matches('tr, [role=row]') && (row.matches('thead *') || !row.querySelector('td, [role=cell], [role=gridcell]'))
  );
}

function labelOfRow(row: Row, name: string): string | undefined {
  const visible = textOfNodes(row.nodes(), { limit: LABEL_PIECES, visibleOnly: true }).pieces;
  const badges = [...row.box.querySelectorAll('[class]')].filter(isCalledBadge).map((it) => it.textContent.trim());
  const shared = new Set([...badges, ...row.neighbours().flatMap(({ pieces }) => pieces)]);
  const telling = visible.filter((piece) => !shared.has(piece) && !piece.endsWith(':'));
  // Words in lower case are more often a state or an age, such as "online", than a name.
  const label = telling.find((piece) => /\p{Lu}|\p{Lo}/u.test(piece)) ?? telling[0] ?? visible[0];
  return label && !isPartOf(name, label) ? label : undefined;
}

/** Whether the element is one of several items of the same kind, such as those of a menu. */
const isAmongPeers = (element: Element, { box }: Row): boolean =>
  element.parentElement === box && childrenOf(box).every(({ localName }) => localName === element.localName);

/** A few words for the row or card, to follow an element in a message. They prove nothing. */
export function labelOf(element: Element, name: string): string | undefined {
  const row = rowOf(element);
  if (row && (row.isProse || isHeaderRow(row.box) || (element.localName !== 'td' && isAmongPeers(element, row))))
    return undefined;
  const isPage = (box: Element): boolean => !box.matches(DIALOG) && box.clientHeight > innerHeight * PAGE_SHARE;
  const [subject] = subjectsOf(element, row).filter(({ box }) => !isPage(box));
  const label = (row && labelOfRow(row, name)) ?? subject?.pieces[0];
  return label && !isPartOf(name, label) ? shorten(label, PIECE_LENGTH) : undefined;
}
