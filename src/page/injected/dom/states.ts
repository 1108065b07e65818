import { shorten } from '../../../text.js';
import { PARTLY_DRAWN } from '../protocol.js';
import { chosenIn, promptIn } from '../widgets/chosen.js';
import { hintOf, stateInClass, swatchOf } from '../widgets/clues.js';
import { dropdownOf } from '../widgets/dropdown.js';
import { catcherSurface } from '../widgets/editors.js';
import { finderOf } from './changes.js';
import { drawsOnlySomeLines, editorText } from './editor-text.js';
import { memo } from './memo.js';
import { nameOf, spokenText } from './names.js';
import { controlRole, isFieldRole, isToggleRole, readsAsDisabled } from './roles.js';
import { focusedElement, referencedBy } from './tree.js';
import { oneLine, printable } from './visibility.js';

const LISTED_OPTIONS = 12;
const SHOWN_VALUE_LENGTH = 200;

// A "show password" button turns the field into a text field, and it is no less secret for that.
const passwordFields = new WeakSet<Element>();

export function isPassword(element: Element): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  if (element.type === 'password' || /-password$/.test(element.autocomplete)) passwordFields.add(element);
  return (
    passwordFields.has(element) ||
    /disc|circle|square/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security'))
  );
}

export function fieldValue(element: Element): string {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(', ');
  if (element instanceof HTMLInputElement && element.files)
    return [...element.files].map(({ name }) => name).join(', ');
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLElement && element.isContentEditable) return editorText(element);
  return element.ariaValueText ?? element.ariaValueNow ?? chosenIn(element) ?? spokenText(element);
}

export function checkedState(element: Element): boolean | 'mixed' | undefined {
  if (element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio')) {
    // Element Plus cancels the click on its switch, and keeps the state in `aria-checked` alone.
    if (element.ariaChecked && element.offsetWidth === 0 && element.role === 'switch')
      return element.ariaChecked === 'true';
    return element.indeterminate ? 'mixed' : element.checked;
  }
  const declared = element.getAttribute('aria-checked') ?? element.getAttribute('aria-pressed');
  if (declared === null) return isToggleRole(element.role ?? '') ? false : undefined;
  return declared === 'mixed' ? 'mixed' : declared === 'true';
}

export function isReadOnly(element: Element): boolean {
  return element.hasAttribute('readonly') || element.getAttribute('aria-readonly') === 'true';
}

function listOptions(select: HTMLSelectElement, all: boolean): string {
  const labels = [...select.options].filter(({ hidden }) => !hidden).map(({ label }) => oneLine(label));
  const shown = all ? labels : labels.slice(0, LISTED_OPTIONS);
  const rest = labels.length > shown.length ? `, +${labels.length - shown.length} more` : '';
  return `options: ${shown.map((label) => (/^$|[,"[\]]/.test(label) ? JSON.stringify(label) : label)).join(', ')}${rest}`;
}

/** What a person reads in a field: its own text, or else what its dropdown shows as chosen. */
export function shownValue(element: Element): string {
  return fieldValue(element) || (dropdownOf(element)?.values.join(', ') ?? '');
}

export const sortedHeaders = memo(finderOf('[aria-sort=ascending], [aria-sort=descending]'));
export const sortState = (header: Element): string => `sorted ${header.getAttribute('aria-sort')}`;

/** Where the arrow keys have got to in a list, while the focus stays on what owns the list. */
const highlight = memo((): { owner: Element; item: Element; isOnField: boolean } | undefined => {
  const owner = focusedElement();
  const [item] = owner && owner.ariaExpanded !== 'false' ? referencedBy(owner, 'aria-activedescendant') : [];
  return owner && item && { owner, item, isOnField: isFieldRole(controlRole(owner) ?? '') };
});

function highlightState(element: Element): string | false {
  const now = highlight(undefined);
  if (!now?.isOnField) return element === now?.item && 'highlighted';
  return element === now.owner && `highlighted ${JSON.stringify(nameOf(now.item, 'option'))}`;
}

function cluesOf(element: Element, role: string, name: string): string {
  const isNameless = role !== 'dialog' && name.length < 4 && !/\p{L}/u.test(name);
  const state = (role === 'clickable' || role === 'button') && stateInClass(element);
  if (!isNameless && !state) return '';
  const hasOwnState = element.matches('[aria-pressed], [aria-selected], [aria-expanded], [aria-current], :disabled');
  return [
    isNameless && hintOf(element, name !== ''),
    name === '' && !isFieldRole(role) && swatchOf(element),
    !hasOwnState && state,
  ]
    .filter(Boolean)
    .join(' ');
}

/** What follows the name in a snapshot. `whole` lifts the limits on values and options. */
export function statesOf(element: Element, role: string, name: string, whole: boolean): string {
  const aria = (state: string): string | null => element.getAttribute(`aria-${state}`);
  const states: (string | false | null | undefined)[] = [];
  const clues = cluesOf(element, role, name);
  if (clues) states.push(`(${clues})`);
  // Such a field holds at most a few characters around the caret. The editor's lines are drawn beside it.
  if (role === 'textbox' && catcherSurface(element)) states.push(`editor, ${PARTLY_DRAWN}`);
  else if (isFieldRole(role) || role === 'file') {
    const shown = printable(shownValue(element));
    const isPrompt = role === 'combobox' && !element.matches('input, select') && promptIn(element) !== '';
    const value = isPrompt ? '' : shown;
    const dropdown = dropdownOf(element);
    const placeholder = oneLine(
      isPrompt ? shown : element.getAttribute('placeholder') || (dropdown?.placeholder ?? ''),
    );
    const isBlankChoice = element instanceof HTMLSelectElement && element.selectedIndex >= 0;
    if (isPassword(element)) states.push(value ? 'password filled' : 'password');
    else if (value || isBlankChoice)
      states.push(`=${JSON.stringify(whole ? value : shorten(value, SHOWN_VALUE_LENGTH))}`);
    else if (placeholder && placeholder !== name) states.push(`hint ${JSON.stringify(shorten(placeholder, 60))}`);
    states.push(
      (element as HTMLElement).isContentEditable && drawsOnlySomeLines(element) && PARTLY_DRAWN,
      // A dropdown that takes no typing can still be chosen from.
      !dropdown && isReadOnly(element) && 'readonly',
      (element.hasAttribute('required') || aria('required') === 'true') && 'required',
      (aria('invalid') === 'true' || element.matches(':user-invalid')) && 'invalid',
    );
  }
  const checked = checkedState(element);
  const expanded =
    element.localName === 'summary' ? String(element.parentElement?.hasAttribute('open')) : aria('expanded');
  const header = sortedHeaders(undefined).find((each) => each.contains(element));
  states.push(
    role === 'radio' &&
      aria('posinset') &&
      aria('setsize') &&
      `${Number(aria('posinset'))} of ${Number(aria('setsize'))}`,
    checked === 'mixed' ? 'mixed' : checked && (aria('pressed') ? 'pressed' : 'checked'),
    aria('selected') === 'true' && 'selected',
    (aria('current') ?? 'false') !== 'false' && 'current',
    expanded === 'true' ? 'expanded' : expanded === 'false' && role !== 'combobox' && 'collapsed',
    header && sortState(header),
    highlightState(element),
  );
  if (role === 'link' ? aria('disabled') === 'true' : readsAsDisabled(element)) states.push('disabled');
  if (element instanceof HTMLSelectElement) states.push(listOptions(element, whole));
  return states.filter(Boolean).join(' ');
}
