// The options of native and custom dropdowns.

import { withText } from '../dom/find.js';
import { spokenText } from '../dom/names.js';
import { elementOf, register, resolve } from '../dom/registry.js';
import { DIALOG, isDisabled } from '../dom/roles.js';
import { checkedState, isReadOnly, shownValue } from '../dom/states.js';
import { focusedElement, holds, lineage, queryAll, referencedBy } from '../dom/tree.js';
import { isRendered, isSeen, oneLine, renderedText } from '../dom/visibility.js';
import { simplify } from '../protocol.js';
import { rowsDrawnFor } from '../widgets/drawn-options.js';
import { dropdownOf } from '../widgets/dropdown.js';
import { announceChange } from './fields.js';
import { type Move, movePane, paneAround, roomToScroll } from './scroll.js';

const OPTION = '[role=option], [role=menuitem], [role=menuitemradio], [role=menuitemcheckbox], [role=treeitem]';
const WIDGET_HEIGHT = 160;

function nativeSelectFor(element: Element): HTMLSelectElement | undefined {
  const select = element instanceof HTMLLabelElement ? element.control : element;
  return select instanceof HTMLSelectElement ? select : undefined;
}

export function dropdownKind(id: number): 'native' | 'suggestions' | 'custom' | 'none' {
  const element = elementOf(id);
  if (nativeSelectFor(element)) return 'native';
  // Opening these to look for options would follow a link, submit a form or flip a switch.
  const { form, type } = element as HTMLButtonElement;
  const acts =
    element.matches('a[href]:not([href^="#"]), input[type=checkbox], input[type=radio]') || (form && type === 'submit');
  if (acts && !element.matches('[role=combobox], [aria-haspopup], [aria-expanded]')) return 'none';
  return element instanceof HTMLInputElement && element.list ? 'suggestions' : 'custom';
}

export type NativeChoice =
  { id: number; labels: string[] } | { missing: string; available: string[] } | { refused: string };

export function chooseNative(id: number, wanted: string[]): NativeChoice {
  const select = nativeSelectFor(elementOf(id)) as HTMLSelectElement;
  if (wanted.length > 1 && !select.multiple) return { refused: 'takes one option only.' };
  const options = [...select.options];
  const chosen: HTMLOptionElement[] = [];
  for (const text of wanted) {
    const tests = [
      (option: HTMLOptionElement) => oneLine(option.label) === oneLine(text),
      (option: HTMLOptionElement) => option.value === text,
      (option: HTMLOptionElement) => simplify(option.label) === simplify(text),
    ];
    const matches = tests.map((test) => options.filter(test)).find((found) => found.length > 0) ?? [];
    const [option] = matches.filter((each) => !each.matches(':disabled'));
    if (matches.length === 0) return { missing: text, available: options.map(({ label }) => oneLine(label)) };
    if (!option) return { refused: `has the option ${JSON.stringify(text)}, but it is disabled.` };
    const values = [...new Set(matches.map(({ value }) => value))];
    if (values.length > 1)
      return { refused: `has several options ${JSON.stringify(text)}. Give the value: ${values.join(', ')}.` };
    chosen.push(option);
  }
  select.focus({ preventScroll: true });
  for (const option of options)
    if (select.multiple || chosen.includes(option)) option.selected = chosen.includes(option);
  const labels = [...select.selectedOptions].map(({ label }) => label);
  const selectId = register(select);
  announceChange(select);
  return { id: selectId, labels };
}

/** What was on the page before the dropdown opened, and so is not among its options. */
let alreadyThere = new Set<Element>();
/** The dropdown and its wrappers, which outlast a re-render of the dropdown itself. */
let widget: Element[] = [];

export function noteClosedState(id: number, wanted: string): void {
  const element = elementOf(id);
  const isOpen = element.getAttribute('aria-expanded') === 'true';
  alreadyThere = new Set(isOpen ? [] : [...optionsIn(document), ...withText(wanted)].filter(isSeen));
  widget = lineage(element)
    .slice(0, 5)
    .filter(
      (each) =>
        each === element || (each.getBoundingClientRect().height < WIDGET_HEIGHT && !each.matches('body, html, form')),
    );
}

/** Copies that are there for screen readers alone give way to the rows that are drawn. */
function optionsIn(root: Element | Document): Element[] {
  const lists = [...(root instanceof Element ? [root] : []), ...queryAll('[role=listbox]', root)];
  const unseen = lists.filter(rowsDrawnFor);
  const declared = queryAll(OPTION, root).filter((option) => !unseen.some((list) => list.contains(option)));
  return [...declared, ...unseen.flatMap((list) => rowsDrawnFor(list) ?? [])];
}

function shownOptions(element: Element): Element[] {
  const lists = [element, ...referencedBy(element, 'aria-controls'), ...referencedBy(element, 'aria-owns')];
  const own = lists.flatMap(optionsIn).filter(isRendered);
  if (own.length > 0) return [...new Set(own)];
  return optionsIn(document).filter((option) => !alreadyThere.has(option) && isSeen(option));
}

/** What scrolls the list. The page or the dialog around the dropdown does not. */
function paneOf([option]: Element[]): Element | undefined {
  const pane = option && paneAround(option, 'y');
  return pane === document.scrollingElement || (pane && holds(pane, widget[1])) ? undefined : pane;
}

export interface OptionSearch {
  /** The options that match. */
  found: { id: number; label: string; isTaken: boolean; disabled: boolean }[];
  available: string[];
  isOpen: boolean;
  /** How many options the list says that it has, drawn or not. */
  declaredCount: number;
  /** The list has rows above or below those in view. */
  more: { above: boolean; below: boolean };
  /** A focused field that filters the list. */
  filter: { id: number; value: string } | undefined;
}

const isChosen = (option: Element): boolean =>
  option.getAttribute('aria-selected') === 'true' || checkedState(option) === true;

export function searchOptions(id: number, wanted: string): OptionSearch {
  const dropdown = elementOf(id);
  const options = shownOptions(dropdown);
  const pane = paneOf(options);
  const { before, after } = pane ? roomToScroll(pane, 'y') : { before: 0, after: 0 };
  const isWanted = (text: string): boolean => simplify(text) === simplify(wanted);
  const tiers = [
    () => options.filter((option) => spokenText(option) === oneLine(wanted)),
    () => options.filter((option) => isWanted(spokenText(option))),
    // An option may have a second line or a badge. Pieces that merely highlight what was typed are not lines.
    () => options.filter((option) => renderedText(option).split('\n').some(isWanted)),
    () =>
      options.length > 0
        ? []
        : withText(wanted).filter(
            (each) =>
              !alreadyThere.has(each) &&
              isSeen(each) &&
              isWanted(spokenText(lineage(each).find((it) => getComputedStyle(it).display !== 'inline') ?? each)),
          ),
  ];
  const found = tiers.reduce<Element[]>((matches, tier) => (matches.length > 0 ? matches : tier()), []);
  const focused = focusedElement();
  const canFilter = focused instanceof HTMLInputElement && /^(text|search)$/.test(focused.type) && !isReadOnly(focused);
  return {
    found: found.map((option) => ({
      id: register(option),
      label: spokenText(option),
      // In a list that takes one, `aria-selected` may only mark where the arrow keys are.
      isTaken:
        isChosen(option) &&
        (option.matches('[aria-multiselectable=true] *, [role=menuitemcheckbox]') ||
          Boolean(dropdownOf(dropdown)?.values.includes(spokenText(option)))),
      disabled: isDisabled(option) || getComputedStyle(option).cursor === 'not-allowed',
    })),
    available: options.map((option) => spokenText(option)),
    isOpen: options.length > 0 || dropdown.ariaExpanded === 'true',
    declaredCount: Number(options[0]?.ariaSetSize) || 0,
    more: { above: before > 1, below: after > 1 },
    filter: canFilter ? { id: register(focused), value: focused.value } : undefined,
  };
}

/** A long list may render only what is in view. */
export function scrollOptions(id: number, direction: 'top' | 'down'): Move {
  const pane = paneOf(shownOptions(elementOf(id)));
  return pane ? movePane(pane, direction) : { moved: 0 };
}

/** Whether the dropdown took the option: it shows it, or marks it as chosen. */
export function tookOption(id: number, optionId: number, label: string, offered: string[]): boolean {
  const option = resolve(optionId);
  const isListed = typeof option !== 'string' && isSeen(option);
  if (isListed && isChosen(option)) return true;
  const dropdown = elementOf(id);
  const value = dropdown.isConnected ? simplify(shownValue(dropdown)) : '';
  const wanted = simplify(label);
  const others = offered.map(simplify).filter((other) => other !== wanted);
  // "Female" is no sign of "Male".
  const longer = others.filter((other) => other.includes(wanted)).sort((a, b) => b.length - a.length);
  const says = (text: string): boolean =>
    longer.reduce((rest, other) => rest.replace(other, ' '), text).includes(wanted);
  // Text typed to filter the list proves nothing while the list is still open.
  if (
    !isListed &&
    value &&
    (says(value) || (dropdown instanceof HTMLInputElement && wanted.includes(value) && !others.includes(value)))
  )
    return true;
  const around = widget.filter((each) => each.isConnected && !(isListed && holds(each, option)));
  if (around.some((each) => says(simplify(spokenText(each, { decorations: true }))))) return true;
  // A menu of commands shows nothing of the choice, and a dropdown may go away with it.
  return !isListed && (!dropdown.isConnected || /^menuitem/.test(elementOf(optionId).role ?? ''));
}

export interface AfterChoice {
  isOpen: boolean;
  /** The dropdown shows every label outside its list. */
  showsChoice: boolean;
  isInDialog: boolean;
}

/** Absent if the dropdown went away with the choice. */
export function afterChoice(id: number, labels: string[]): AfterChoice | undefined {
  const dropdown = elementOf(id);
  if (!dropdown.isConnected) return undefined;
  const options = shownOptions(dropdown).filter(isSeen);
  // A list that is always there, or a menu that the choice led to, is not one to close.
  const hasOpened = dropdown.ariaExpanded
    ? dropdown.ariaExpanded === 'true'
    : options.some((option) => !alreadyThere.has(option));
  const isOpen =
    hasOpened &&
    dropdown.role !== 'listbox' &&
    options.some((option) => labels.includes(spokenText(option)) || !option.matches('[role^=menuitem]'));
  const outside = widget.filter((each) => each.isConnected && !options.some((option) => holds(each, option)));
  const shown = [
    dropdown.contains(options[0] ?? null) ? '' : shownValue(dropdown),
    ...outside.map((each) => spokenText(each, { decorations: true })),
  ];
  return {
    isOpen,
    showsChoice: labels.every((label) => shown.some((text) => simplify(text).includes(simplify(label)))),
    isInDialog: lineage(dropdown).some((each) => each.matches(`${DIALOG}, [popover]`)),
  };
}
