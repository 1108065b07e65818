// What the list of a custom dropdown offers.
import { withText } from '../dom/find.js';
import { spokenText } from '../dom/names.js';
import { isDisabled } from '../dom/roles.js';
import { isReadOnly } from '../dom/states.js';
import { focusedElement, holds, lineage } from '../dom/tree.js';
import { oneLine, renderedText } from '../dom/visibility.js';
import { simplify } from '../protocol.js';
import { branchOpener, tagsIn } from '../widgets/stand-ins.js';
import { backingChoice } from './choice.js';
import { session } from './dropdown-session.js';
import { declaredOptions, isChosen, isRowSeen, labelOf, takesSeveral } from './option-rows.js';
import { current, pin } from './pinned.js';
import { type Move, movePane, paneAround, roomToScroll } from './scroll.js';

export interface FoundOption {
  id: number;
  label: string;
  /** The list marks it, which in a list that takes one may only say where the arrow keys are. */
  isMarked: boolean;
  isTaken: boolean;
  disabled: boolean;
  /** If it leads to further options: whether they are on show, and what to click for them. */
  branch?: { isOpen: boolean; opener: number };
}

export interface OptionSearch {
  /** The options that match. */
  found: FoundOption[];
  available: string[];
  isOpen: boolean;
  /** The dropdown holds the option already. Many lists leave out what is chosen. */
  isHeld: boolean;
  /** How many options the list says that it has, drawn or not. */
  declaredCount: number;
  /** The list has rows above or below those in view. */
  more: { above: boolean; below: boolean };
  /** A focused field that filters the list. */
  filter: { id: number; value: string } | undefined;
}

/** What scrolls the list. The page or the dialog around the dropdown does not. */
function paneOf([option]: Element[]): Element | undefined {
  const pane = option && paneAround(option, 'y');
  return pane === document.scrollingElement || (pane && holds(pane, session.widget[1])) ? undefined : pane;
}

/** A name may be an element of its own, followed by a prefix or a count: "Norway +47", "Shoes (12)". */
function isNamePart(option: Element, wanted: string): boolean {
  const label = labelOf(option);
  const hasAside = label.startsWith(wanted) && /^\s*(\+\d+|\([\d\s.,+]+\))$/.test(label.slice(wanted.length));
  return hasAside && [...option.querySelectorAll('span, div')].some((part) => oneLine(part.textContent) === wanted);
}

/** Without roles, a row is whatever has come with this text as its whole line. */
function plainRows(wanted: string): Element[] {
  const lineOf = (row: Element): Element => lineage(row).find((it) => getComputedStyle(it).display !== 'inline') ?? row;
  const rows = withText(wanted).filter(
    (row) => !session.alreadyThere.has(row) && isRowSeen(row) && simplify(labelOf(lineOf(row))) === simplify(wanted),
  );
  session.plainLists.push(...rows.flatMap((row) => lineage(row).findLast((it) => !holds(it, session.control)) ?? []));
  return rows;
}

function matchesAmong(options: Element[], wanted: string): Element[] {
  if (options.length === 0) return plainRows(wanted);
  const isWanted = (text: string): boolean => simplify(text) === simplify(wanted);
  const tests: ((option: Element) => boolean)[] = [
    (option) => labelOf(option) === oneLine(wanted),
    (option) => isWanted(labelOf(option)),
    // An option may have a second line or a badge. Pieces that merely highlight what was typed are not lines.
    (option) => option.role !== 'treeitem' && renderedText(option).split('\n').some(isWanted),
    (option) => isNamePart(option, wanted),
    // A list may give screen readers another name than the one that it shows.
    (option) => isWanted(oneLine(option.textContent)) || isWanted(option.ariaLabel ?? spokenText(option)),
  ];
  return tests.reduce<Element[]>((matches, test) => (matches.length > 0 ? matches : options.filter(test)), []);
}

function describeOption(option: Element): FoundOption {
  const label = labelOf(option);
  const isBranch = option.ariaExpanded !== null || (option.ariaHasPopup ?? 'false') !== 'false';
  const isShown = (): boolean =>
    [session.firstText, ...session.pieces()].some((text) => simplify(text) === simplify(label));
  return {
    id: pin(option),
    label,
    isMarked: isChosen(option),
    isTaken: isChosen(option) && (takesSeveral(option) || isShown()),
    disabled: isDisabled(option) || getComputedStyle(option).cursor === 'not-allowed',
    branch: isBranch ? { isOpen: option.ariaExpanded === 'true', opener: pin(branchOpener(option)) } : undefined,
  };
}

export function searchOptions(wanted: string): OptionSearch {
  const options = session.options();
  const found = matchesAmong(options, wanted);
  const pane = paneOf(options);
  const { before, after } = pane ? roomToScroll(pane, 'y') : { before: 0, after: 0 };
  const focused = focusedElement();
  const canFilter = focused instanceof HTMLInputElement && /^(text|search)$/.test(focused.type) && !isReadOnly(focused);
  const isOpen = options.length > 0 || session.control.ariaExpanded === 'true';
  // What looks like a tag counts only if the open list does not say otherwise.
  const trustsTags = isOpen && session.box && !found.some(({ ariaSelected }) => ariaSelected === 'false');
  const tags = trustsTags ? [...tagsIn(session.box as Element, options), ...session.tags().map(labelOf)] : [];
  const held = [...backingChoice(session.widget), ...tags];
  return {
    found: found.map(describeOption),
    available: options.map(labelOf),
    isOpen,
    isHeld: held.some((label) => simplify(label) === simplify(wanted)),
    declaredCount: Number(options[0]?.ariaSetSize) || 0,
    more: { above: before > 1, below: after > 1 },
    filter: canFilter ? { id: pin(focused), value: focused.value } : undefined,
  };
}

/** Whether a text field's suggestions have this very text. */
export function offers(id: number, text: string): boolean {
  const field = current(id);
  return field !== undefined && declaredOptions(field).some((option) => labelOf(option) === oneLine(text));
}

/** A long list may render only what is in view. */
export function scrollOptions(direction: 'top' | 'down'): Move {
  const pane = paneOf(session.options());
  return pane ? movePane(pane, direction) : { moved: 0 };
}
