// What an element is about beyond its own row: the heading, dialog, line or group that it is under.

import { memo } from '../dom/memo.js';
import { DIALOG, headingLevel, NATIVE_CONTROLS } from '../dom/roles.js';
import { oneLine } from '../dom/visibility.js';
import { isCalledCard } from '../widgets/cards.js';
import { textIn, textOfNodes } from './row-text.js';
import {
  alikeNeighbours,
  boxesAround,
  captionsIn,
  ENTRY_FIELDS,
  hasAddress,
  isListed,
  isPartOfForm,
  LISTED,
  ownTextOf,
  type Row,
} from './rows.js';

const MAX_PIECES = 8;
/** How many pieces of a group's or a header's text name it. */
const TITLE_PIECES = 3;
const NEARBY_LEVELS = 4;

export interface Subject {
  box: Element;
  pieces: string[];
}

/** A heading, or a header that holds little else. */
function headingIn(element: Element): Element | undefined {
  let first: Element | null = element;
  while (first && !headingLevel(first)) first = first.firstElementChild;
  if (!first?.checkVisibility()) return undefined;
  const isHeader = first === element || textIn(element, { limit: TITLE_PIECES + 1 }).pieces.length <= TITLE_PIECES;
  return isHeader && !element.matches(`main, section, article, ${LISTED}`) ? first : undefined;
}

/** For each child, the last heading among the children before it. */
const headingsIn = memo((box: Element): Map<Element, Element> => {
  const over = new Map<Element, Element>();
  let heading: Element | undefined;
  for (let child = box.firstElementChild; child; child = child.nextElementSibling) {
    if (heading) over.set(child, heading);
    if (headingLevel(child) || child === box.firstElementChild) heading = headingIn(child) ?? heading;
  }
  return over;
});

const titleOf = memo((heading: Element): string[] => textIn(heading, { limit: MAX_PIECES }).pieces);

const questionOf = memo((dialog: Element): string[] => {
  const until = (next: Element, { pieces }: { pieces: string[] }): boolean =>
    next.matches(`${ENTRY_FIELDS}, label, ${LISTED}`) ||
    (pieces.length > TITLE_PIECES && next.matches(NATIVE_CONTROLS));
  return textIn(dialog, { limit: MAX_PIECES, until }).pieces;
});

/** The text before an element on its line: the only row of a list has no neighbour to show that it is one. */
function startOfLine(box: Element, branch: Element, element: Element): string[] {
  if (box.childElementCount > MAX_PIECES) return [];
  const nodes = [...box.childNodes];
  const before = nodes.slice(0, Math.max(nodes.indexOf(branch), 0));
  const { pieces, controls } = textOfNodes(before, { limit: MAX_PIECES });
  if (pieces.length === 0 || controls.some((control) => control.matches(`${ENTRY_FIELDS}`) && !isToggle(control)))
    return [];
  if (isCalledCard(box)) return pieces;
  const range = document.createRange();
  range.setStart(box, 0);
  range.setEndBefore(branch);
  const [text, own] = [range.getBoundingClientRect(), element.getBoundingClientRect()];
  return text.top < own.bottom && text.bottom > own.top ? pieces : [];
}

const isToggle = (field: Element): boolean => field.matches('[type=checkbox], [type=radio]');

const startOfGroup = memo((group: Element): { pieces: string[]; passed: Set<Node | null> } => {
  const passed = new Set<Node | null>([group]);
  return { pieces: textIn(group, { limit: TITLE_PIECES, until: (next) => !passed.add(next) }).pieces, passed };
});

/** The start of a group's text, up to the list that is in it. */
function nameOfGroup(group: Element, { parentNode, localName }: Element): string[] {
  const { pieces, passed } = startOfGroup(group);
  const isItem = (next: Element): boolean => next.parentNode === parentNode && next.localName === localName;
  return passed.has(parentNode) ? textIn(group, { limit: TITLE_PIECES, until: isItem }).pieces : pieces;
}

const isDialog = memo((box: Element): boolean => box.matches(DIALOG));

/** The subjects around an element, nearest first. */
export function subjectsOf(element: Element, row: Row | undefined): Subject[] {
  const subjects: Subject[] = [];
  if (row?.isProse) return subjects;
  const start = row?.box ?? element;
  // A link's address says what it is about, and a field's label does.
  const isSelfEvident = hasAddress(element) && !element.getAttribute('href')?.startsWith('#');
  const needsLine = !row && !isSelfEvident && !element.matches(`${ENTRY_FIELDS}, p *`);
  let branch: Element | undefined;
  let hasHeading = isSelfEvident;
  for (const [level, box] of boxesAround(start).entries()) {
    const heading = branch && !hasHeading ? headingsIn(box).get(branch) : undefined;
    let pieces: string[] = [];
    if (branch && isDialog(box)) pieces = questionOf(box);
    else if (heading) pieces = titleOf(heading);
    // Labels such as "Seats for Ana" make rows look like the groups of a form, and then say which row it is.
    else if (branch && !row && isPartOfForm(box) && !element.matches(ENTRY_FIELDS))
      pieces = captionsIn(box).map(oneLine);
    else if (branch && row && (isListed(box) || alikeNeighbours(box).length > 0))
      pieces = nameOfGroup(box, start).slice(0, isListed(box) ? undefined : 1);
    else if (branch && needsLine && subjects.length === 0 && level <= NEARBY_LEVELS)
      pieces = startOfLine(box, branch, element);
    if (pieces.length > 0) subjects.push({ box, pieces });
    if (branch && isDialog(box)) break;
    hasHeading ||= heading !== undefined;
    branch = box;
  }
  return subjects;
}

/** The first words near an element. They may change around the element itself, but its stand-in must have them too. */
export function nearbyWords(element: Element): string {
  const own = ownTextOf(element).pieces;
  for (const box of boxesAround(element).slice(1, NEARBY_LEVELS)) {
    const words = firstPieces(box).find((piece) => !own.includes(piece));
    if (words) return words;
  }
  return '';
}

const firstPieces = memo((box: Element): string[] => textIn(box, { limit: TITLE_PIECES }).pieces);
