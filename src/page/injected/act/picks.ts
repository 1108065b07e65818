// Whether a custom dropdown took the option that was clicked.
import { controlRole, DIALOG, isFieldRole } from '../dom/roles.js';
import { isReadOnly } from '../dom/states.js';
import { lineage } from '../dom/tree.js';
import { isSeen } from '../dom/visibility.js';
import { simplify } from '../protocol.js';
import { mentions } from './choice.js';
import { session, textIn } from './dropdown-session.js';
import { isChosen, isRowSeen, labelOf, takesSeveral } from './option-rows.js';
import { pinnedNode } from './pinned.js';

let before = { shown: [] as string[], options: new Set<Element>() };

/** A button may tell its choice in its name alone, as one that shows a flag does. */
const shownNow = (): string[] => [...session.pieces(), session.control.ariaLabel ?? ''];

export function noteBeforePick(): void {
  before = { shown: shownNow(), options: new Set([...session.options(), ...session.newOptions()]) };
}

/** From here on, only the options that came with the last click count. Gives their labels. */
export function enterBranch(): string[] {
  for (const option of before.options) session.passed.add(option);
  return session.options().map(labelOf);
}

/** `changed`: the dropdown shows something new, which does not name the option. */
export type Verdict = 'taken' | 'command' | 'branch' | 'ignored' | 'changed' | 'unknown';

/** What came of the click on an option. `wanted` are the words by which it was asked for. */
export function judgePick(optionId: number, label: string, wanted: string, offered: string[]): Verdict {
  const { control } = session;
  const clicked = pinnedNode(optionId) as Element;
  // A virtual list may have given the clicked row to another option.
  const row = [clicked, ...session.options()].find((it) => it.isConnected && labelOf(it) === label && isRowSeen(it));
  const others = offered.filter((it) => it !== label);
  const says = (text: string): boolean => mentions(text, label, offered) || mentions(text, wanted, others);
  const shown = shownNow();
  const hasChanged = shown.join() !== before.shown.join();
  const isMarked = row !== undefined && isChosen(row);
  // In an open list that takes one, `aria-selected` may only say where the pointer is.
  const isHighlight =
    row?.role === 'option' && !takesSeveral(row) && !row.ariaChecked && control.ariaExpanded === 'true';
  if (isMarked && (!isHighlight || hasChanged)) return 'taken';

  // Words beside the dropdown count only if they came with the click.
  if (shown.filter(says).length > before.shown.filter(says).length) return 'taken';
  if (control.isConnected && session.pieces(control).some(says)) return 'taken';
  // Text that was typed to filter the list proves nothing while the list is open.
  const text = control.isConnected && (!row || isReadOnly(control)) ? textIn(control) : '';
  const isShortened = text !== session.firstText && !offered.includes(text) && mentions(label, text, []);
  if (text && (says(text) || isShortened)) return 'taken';

  if (row && !isMarked && session.newOptions().some((it) => !before.options.has(it))) return 'branch';
  if (hasChanged && control.isConnected) return 'changed';
  const showsValue = isFieldRole(controlRole(control) ?? '') || clicked.role === 'option';
  const opensMenu = control.matches('[aria-haspopup=menu], [aria-haspopup=true]');
  const isCommand = !showsValue && (opensMenu || clicked.matches('[role^=menuitem], button, a[href]'));
  // A menu of commands shows nothing of the choice, and a dropdown may go away with it.
  if (!row && (isCommand || !control.isConnected)) return 'command';
  // It may have held this option before, which its list can tell.
  const showsElsewhere = !text && session.pieces(control).length === 0;
  if (!row && showsElsewhere && shown.some((piece) => simplify(piece) === simplify(label))) return 'changed';
  return showsValue && !isMarked ? 'ignored' : 'unknown';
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
  const { control } = session;
  if (!control.isConnected) return undefined;
  const options = session.options().filter(isSeen);
  // A list that is always there, or a menu that the choice led to, is not one to close.
  const hasOpened = control.ariaExpanded
    ? control.ariaExpanded === 'true'
    : options.some((it) => !session.alreadyThere.has(it));
  const isOwnList = options.some((it) => labels.includes(labelOf(it)) || !it.matches('[role^=menuitem]'));
  const pieces = session.pieces();
  const unshown = labels.filter((label) => ![textIn(control), ...pieces].some((it) => mentions(it, label, offered)));
  return {
    isOpen: hasOpened && control.role !== 'listbox' && isOwnList,
    showsChoice: unshown.length === 0 || pieces.join() !== session.firstPieces.join(),
    missing: unshown.filter((label) => !options.some((it) => labelOf(it) === label && isChosen(it))),
    isInDialog: lineage(control).some((each) => each.matches(`${DIALOG}, [popover]`)),
  };
}
