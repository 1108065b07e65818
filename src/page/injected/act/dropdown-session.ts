// The custom dropdown that `select` is working: which rows are its options, and what it shows outside them.
import { withText } from '../dom/find.js';
import { elementOf } from '../dom/registry.js';
import { holds, lineage, referencedBy } from '../dom/tree.js';
import { isSeen } from '../dom/visibility.js';
import { isFloating } from '../widgets/suggestions.js';
import { backingChoice, piecesIn } from './choice.js';
import { isRowSeen, linkedOptions, optionsIn, widgetAround } from './option-rows.js';
import { current, pin } from './pinned.js';

export const textIn = (control: Element): string => (control instanceof HTMLInputElement ? control.value : '');

class DropdownSession {
  readonly widget: Element[];
  /** What was on the page before the list opened, and so is not among its options. */
  readonly alreadyThere: Set<Element>;
  /** The options of the levels that a path has gone through. */
  readonly passed = new Set<Element>();
  /** The lists without a role, in which a row was found by its text. */
  readonly plainLists: Element[] = [];
  readonly firstPieces: string[];
  readonly firstText: string;
  /** A list that shows in the box while the dropdown is shut holds its choice and not its options, as in Choices.js. */
  private readonly choiceLists: Set<Element | null>;

  constructor(
    private readonly id: number,
    private readonly original: Element,
    wanted: string[],
  ) {
    const box = original.closest('[role=combobox][aria-expanded]') ?? original;
    const rows = box.ariaExpanded === 'true' ? [] : [...optionsIn(document), ...wanted.flatMap((it) => withText(it))];
    this.alreadyThere = new Set(rows.filter(isRowSeen));
    const lists = [...this.alreadyThere].flatMap((row) => row.closest('[role=listbox]') ?? []);
    this.choiceLists = new Set(lists.filter((list) => box.ariaExpanded === 'false' && holds(box, list)));
    this.widget = widgetAround(original);
    this.firstText = textIn(original);
    this.firstPieces = this.pieces();
  }

  get control(): Element {
    return current(this.id) ?? this.original;
  }

  /** All that a person sees as the dropdown. */
  get box(): Element | undefined {
    return this.widget.findLast(({ isConnected }) => isConnected);
  }

  /** The options anywhere on the page that came after the dropdown was opened. */
  newOptions(): Element[] {
    return this.onOffer(optionsIn(document)).filter((it) => !this.alreadyThere.has(it) && isSeen(it));
  }

  options(): Element[] {
    const own = this.onOffer(linkedOptions(this.control));
    return own.length > 0 ? own : this.newOptions();
  }

  /** What the dropdown shows outside its list. The text in its own field is left out, since it may be only a filter. */
  pieces(root = this.box): string[] {
    const { control } = this;
    const rows = [...this.options(), ...this.passed, ...this.plainLists];
    return root ? [...piecesIn(root, rows, control), ...backingChoice(this.widget)] : [];
  }

  /** Tags that have the role of options: they stand in the box before its input, in a list that it does not work. */
  tags(): Element[] {
    const { box, control } = this;
    if (!box || !(control instanceof HTMLInputElement)) return [];
    const worked = ['aria-controls', 'aria-owns'].flatMap((link) =>
      lineage(control).flatMap((owner) => referencedBy(owner, link)),
    );
    const isTag = (option: Element): boolean =>
      (option.compareDocumentPosition(control) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0 &&
      !option.contains(control) &&
      !lineage(option).some((it) => worked.includes(it) || (!holds(it, control) && isFloating(it)));
    return [...box.querySelectorAll('[role=listbox] [role=option]')].filter(isTag);
  }

  private onOffer(options: Element[]): Element[] {
    const tags = this.tags();
    return options.filter(
      (it) => !this.passed.has(it) && !this.choiceLists.has(it.closest('[role=listbox]')) && !tags.includes(it),
    );
  }
}

export let session: DropdownSession;

export function beginChoice(id: number, wanted: string[]): void {
  const control = current(id) ?? elementOf(id);
  session = new DropdownSession(pin(control, id), control, wanted);
}
