// One choice from a custom dropdown: what its list offers, and whether it took the option.
import { withText } from '../dom/find.js';
import { spokenText } from '../dom/names.js';
import { elementOf } from '../dom/registry.js';
import { controlRole, DIALOG, isDisabled, isFieldRole } from '../dom/roles.js';
import { isReadOnly } from '../dom/states.js';
import { focusedElement, holds, lineage } from '../dom/tree.js';
import { isSeen, oneLine, renderedText } from '../dom/visibility.js';
import { simplify } from '../protocol.js';
import { branchOpener, tagsIn } from '../widgets/stand-ins.js';
import { backingChoice, mentions, piecesIn } from './choice.js';
import {
  declaredOptions,
  isChosen,
  isRowSeen,
  labelOf,
  linkedOptions,
  optionsIn,
  takesSeveral,
  widgetAround,
} from './option-rows.js';
import { current, pin, pinnedNode } from './pinned.js';
import { type Move, movePane, paneAround, roomToScroll } from './scroll.js';

/** The dropdown that is being worked, as it was found. */
let session!: {
  id: number;
  widget: Element[];
  /** What was on the page before its list opened, or on the levels of the list that were passed. */
  notOptions: Set<Element>;
  /** Lists that show while it is shut hold its choice and not its options, as in Choices.js. */
  choiceLists: Set<Element | null>;
  passed: Set<Element>;
  /** The lists without a role, in which a row was found by its text. */
  plainLists: Element[];
  shown: string[];
  text: string;
};
let beforeClick = { shown: [] as string[], options: new Set<Element>() };

const dropdown = (): Element => current(session.id) ?? (pinnedNode(session.id) as Element);
const textIn = (control: Element): string => (control instanceof HTMLInputElement ? control.value : '');

function shownOptions(): Element[] {
  const { notOptions, choiceLists, passed } = session;
  const isOpenRow = (option: Element): boolean =>
    !passed.has(option) && !choiceLists.has(option.closest('[role=listbox]'));
  const own = linkedOptions(dropdown()).filter(isOpenRow);
  return own.length > 0 ? own : optionsIn(document).filter((it) => !notOptions.has(it) && isOpenRow(it) && isSeen(it));
}

/** What the dropdown shows outside its list. The text in its own field is apart, since it may be only a filter. */
function shownPieces(root = session.widget.findLast(({ isConnected }) => isConnected)): string[] {
  const control = dropdown();
  const rows = [...shownOptions(), ...session.passed, ...session.plainLists];
  return root ? [...piecesIn(root, rows, control), control.ariaLabel ?? '', ...backingChoice(session.widget)] : [];
}

export function beginChoice(id: number, wanted: string[]): void {
  const control = current(id) ?? elementOf(id);
  const expanded = (control.closest('[role=combobox][aria-expanded]') ?? control).ariaExpanded;
  const there =
    expanded === 'true' ? [] : [...optionsIn(document), ...wanted.flatMap((each) => withText(each))].filter(isRowSeen);
  const widget = widgetAround(control);
  const inOwnBox = (list: Element | null): boolean =>
    list !== null && holds(control.closest('[role=combobox]') ?? control, list);
  session = {
    id: pin(control, id),
    widget,
    notOptions: new Set(there),
    choiceLists: new Set(expanded === 'false' ? there.map((it) => it.closest('[role=listbox]')).filter(inOwnBox) : []),
    passed: new Set(),
    plainLists: [],
    shown: [],
    text: textIn(control),
  };
  session.shown = shownPieces();
}

/** What scrolls the list. The page or the dialog around the dropdown does not. */
function paneOf([option]: Element[]): Element | undefined {
  const pane = option && paneAround(option, 'y');
  return pane === document.scrollingElement || (pane && holds(pane, session.widget[1])) ? undefined : pane;
}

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
  /** The dropdown holds the option as a tag. Many lists leave out what is chosen. */
  isTag: boolean;
  /** How many options the list says that it has, drawn or not. */
  declaredCount: number;
  /** The list has rows above or below those in view. */
  more: { above: boolean; below: boolean };
  /** A focused field that filters the list. */
  filter: { id: number; value: string } | undefined;
}

function matchesAmong(options: Element[], wanted: string): Element[] {
  const isWanted = (text: string): boolean => simplify(text) === simplify(wanted);
  const hasPart = (option: Element): boolean =>
    [...option.querySelectorAll('*')].some(
      (part) =>
        part.textContent === wanted &&
        !part.matches('b, em, mark, strong, u') &&
        spokenText(option).startsWith(wanted) &&
        !/\p{L}/u.test(spokenText(option).slice(wanted.length)) &&
        [...(part.parentElement?.childNodes ?? [])].every(
          (node) => node instanceof Element || !node.textContent?.trim(),
        ) &&
        !/^[\s\d]*$/.test(spokenText(option).slice(wanted.length)),
    );
  const lineOf = (row: Element): string =>
    labelOf(row) && row.localName === 'input'
      ? labelOf(row)
      : spokenText(lineage(row).find((it) => getComputedStyle(it).display !== 'inline') ?? row);
  const tiers = [
    () => options.filter((option) => labelOf(option) === oneLine(wanted)),
    () => options.filter((option) => isWanted(labelOf(option))),
    // An option may have a second line or a badge. Pieces that merely highlight what was typed are not lines.
    () => options.filter((option) => option.role !== 'treeitem' && renderedText(option).split('\n').some(isWanted)),
    // Or a part of its own after the name, such as "+47" or "(12)".
    () => options.filter(hasPart),
    () => {
      if (options.length > 0) return [];
      const rows = withText(wanted).filter(
        (it) => !session.notOptions.has(it) && isRowSeen(it) && isWanted(lineOf(it)),
      );
      session.plainLists.push(...rows.flatMap((row) => lineage(row).findLast((it) => !holds(it, dropdown())) ?? []));
      return rows;
    },
  ];
  return tiers.reduce<Element[]>((matches, tier) => (matches.length > 0 ? matches : tier()), []);
}

function describeOption(option: Element): FoundOption {
  const label = labelOf(option);
  const isBranch = option.ariaExpanded !== null || (option.ariaHasPopup ?? 'false') !== 'false';
  return {
    id: pin(option),
    label,
    isMarked: isChosen(option),
    isTaken:
      isChosen(option) &&
      (takesSeveral(option) ||
        [session.text, ...shownPieces()].some(
          (it) =>
            simplify(it) === simplify(label) &&
            (it !== session.text || isReadOnly(dropdown()) || option.hasAttribute('data-checked')),
        )),
    disabled: isDisabled(option) || getComputedStyle(option).cursor === 'not-allowed',
    branch: isBranch ? { isOpen: option.ariaExpanded === 'true', opener: pin(branchOpener(option)) } : undefined,
  };
}

export function searchOptions(wanted: string): OptionSearch {
  const options = shownOptions();
  const pane = paneOf(options);
  const { before, after } = pane ? roomToScroll(pane, 'y') : { before: 0, after: 0 };
  const focused = focusedElement();
  const canFilter = focused instanceof HTMLInputElement && /^(text|search)$/.test(focused.type) && !isReadOnly(focused);
  const box = session.widget.findLast(({ isConnected }) => isConnected);
  const held = [...backingChoice(session.widget), ...(box ? tagsIn(box, options) : [])];
  return {
    found: matchesAmong(options, wanted).map(describeOption),
    available: options.map(labelOf),
    isOpen: options.length > 0 || dropdown().ariaExpanded === 'true',
    isTag: held.some((label) => simplify(label) === simplify(wanted)),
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
  const pane = paneOf(shownOptions());
  return pane ? movePane(pane, direction) : { moved: 0 };
}

export function noteBeforePick(): void {
  beforeClick = { shown: shownPieces(), options: new Set(shownOptions()) };
}

/** From here on, only the options that came with the last click count. */
export function enterBranch(): string[] {
  for (const option of beforeClick.options) session.passed.add(option);
  return shownOptions().map(labelOf);
}

/** `changed`: the dropdown shows something new, which does not name the option. */
export type Verdict = 'taken' | 'command' | 'branch' | 'ignored' | 'changed' | 'unknown';

/** What came of the click on an option. `names` are its label and the words by which it was asked for. */
export function judgePick(optionId: number, names: string[], offered: string[]): Verdict {
  const clicked = pinnedNode(optionId) as Element;
  const options = shownOptions();
  // A virtual list may give the clicked row to another option.
  const isSame = (option: Element): boolean => labelOf(option) === names[0];
  const row = [clicked, ...options].find((it) => it.isConnected && isSame(it) && isRowSeen(it));
  const control = dropdown();
  const says = (text: string): boolean => names.some((name) => mentions(text, name, offered));
  const shown = shownPieces();
  const text = control.isConnected ? textIn(control) : '';
  if (
    row &&
    isChosen(row) &&
    (takesSeveral(row) || row.role !== 'option' || control.ariaExpanded !== 'true' || row.ariaChecked)
  )
    return 'taken';
  if (shown.filter(says).length > beforeClick.shown.filter(says).length) return 'taken';
  if (
    control.isConnected &&
    [...piecesIn(control, [...options, clicked], control), ...backingChoice(session.widget)].some(says)
  )
    return 'taken';
  // Text typed to filter the list proves nothing while the list is still open.
  const isShortened = text !== session.text && !offered.includes(text) && mentions(names[0] as string, text, []);
  if (text && (!row || isReadOnly(control)) && (says(text) || isShortened)) return 'taken';
  if (
    row &&
    optionsIn(document).some(
      (it) => !beforeClick.options.has(it) && !session.notOptions.has(it) && !session.passed.has(it) && isSeen(it),
    ) &&
    !isChosen(row)
  )
    return 'branch';
  if (shown.join() !== beforeClick.shown.join()) return row && isChosen(row) ? 'taken' : 'changed';
  const showsValue = isFieldRole(controlRole(control) ?? '') || clicked.role === 'option';
  // A menu of commands shows nothing of the choice, and a dropdown may go away with it.
  if (!row && (!control.isConnected || (!showsValue && clicked.matches('[role^=menuitem], button, a[href]'))))
    return 'command';
  if (!row && shown.some((piece) => simplify(piece) === simplify(names[0] as string))) return 'taken';
  return showsValue && !(row && isChosen(row)) ? 'ignored' : 'unknown';
}

export interface AfterChoice {
  isOpen: boolean;
  /** The dropdown shows something of the choice outside its list. */
  showsChoice: boolean;
  /** The labels that it neither shows nor marks as chosen. */
  missing: string[];
  isInDialog: boolean;
}

/** Absent if the dropdown went away with the choice. */
export function afterChoice(labels: string[], offered: string[]): AfterChoice | undefined {
  const control = dropdown();
  if (!control.isConnected) return undefined;
  const options = shownOptions().filter(isSeen);
  // A list that is always there, or a menu that the choice led to, is not one to close.
  const hasOpened = control.ariaExpanded
    ? control.ariaExpanded === 'true'
    : options.some((it) => !session.notOptions.has(it));
  const pieces = shownPieces();
  const unshown = labels.filter((label) => ![textIn(control), ...pieces].some((it) => mentions(it, label, offered)));
  return {
    isOpen:
      hasOpened &&
      control.role !== 'listbox' &&
      options.some((it) => labels.includes(labelOf(it)) || !it.matches('[role^=menuitem]')),
    showsChoice: unshown.length === 0 || pieces.join() !== session.shown.join(),
    missing: unshown.filter((label) => !options.some((it) => labelOf(it) === label && isChosen(it))),
    isInDialog: lineage(control).some((each) => each.matches(`${DIALOG}, [popover]`)),
  };
}
