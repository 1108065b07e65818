import { isDrawnOption } from '../widgets/drawn-options.js';
import { hasRovingFocus, hearsPresses, isDelegatedItem } from './delegation.js';
import { memo } from './memo.js';
import { lineage, parentOf } from './tree.js';

export { hearsPresses, NATIVE_CONTROLS } from './delegation.js';

const TOGGLES = ['checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio'];
const FIELDS = ['textbox', 'searchbox', 'combobox', 'spinbutton', 'slider'];
const WIDGETS = new Set([...TOGGLES, ...FIELDS, 'button', 'link', 'tab', 'menuitem', 'option', 'treeitem']);

const INPUT_ROLES: Record<string, string> = {
  button: 'button',
  submit: 'button',
  reset: 'button',
  image: 'button',
  checkbox: 'checkbox',
  radio: 'radio',
  range: 'slider',
  number: 'spinbutton',
  search: 'searchbox',
  file: 'file',
  color: 'color',
  date: 'date',
  time: 'time',
  month: 'month',
  week: 'week',
  'datetime-local': 'datetime',
};

/** It is the control, and the input inside it only carries the value. */
const TOGGLE_WRAPPER = '[aria-checked]:is([role=checkbox], [role=radio], [role=switch])';
export const DIALOG = 'dialog, [role=dialog], [role=alertdialog]';

export const isToggleRole = (role: string): boolean => TOGGLES.includes(role);

/** Whether the element's content is its value, and so not its name. */
export const isFieldRole = (role: string): boolean =>
  FIELDS.includes(role) || ['color', 'date', 'time', 'month', 'week', 'datetime', 'listbox'].includes(role);

/** The role of an element that is a control by its tag or its ARIA role. */
export function controlRole(element: Element): string | undefined {
  const declared = element.getAttribute('role')?.trim().split(' ')[0];
  if (declared && WIDGETS.has(declared)) return declared;
  switch (element.localName) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') || element.hasAttribute('xlink:href') ? 'link' : undefined;
    case 'button':
    case 'summary':
      return 'button';
    case 'input': {
      const { type, list } = element as HTMLInputElement;
      if ((type === 'checkbox' || type === 'radio') && element.parentElement?.closest(TOGGLE_WRAPPER)) return undefined;
      return type === 'hidden' ? undefined : (INPUT_ROLES[type] ?? (list ? 'combobox' : 'textbox'));
    }
    case 'select': {
      const { multiple, size } = element as HTMLSelectElement;
      return multiple || size > 1 ? 'listbox' : 'combobox';
    }
    case 'textarea':
      return 'textbox';
    case 'canvas':
      return 'canvas';
    case 'video':
    case 'audio':
      return element.hasAttribute('controls') ? element.localName : undefined;
    case 'body':
      return (element as HTMLElement).isContentEditable ? 'textbox' : undefined;
    default:
      if (isDrawnOption(element)) return 'option';
      return element.hasAttribute('contenteditable') && (element as HTMLElement).isContentEditable
        ? 'textbox'
        : undefined;
  }
}

export function isDraggable(element: Element): boolean {
  return element.getAttribute('draggable') === 'true';
}

/** The hand cursor is inherited, so only the element where it begins counts. */
export function beginsHandCursor(element: Element): boolean {
  const parent = parentOf(element);
  return getComputedStyle(element).cursor === 'pointer' && (!parent || getComputedStyle(parent).cursor !== 'pointer');
}

/** A link that a script follows has no address. */
export const isBareLink = (element: Element): boolean =>
  element.localName === 'a' && getComputedStyle(element).cursor === 'pointer';

/** Every element has a role here: those that are not controls go by what can be done with them. */
export function roleOf(element: Element): string {
  const role = controlRole(element);
  if (role) return role;
  if (headingLevel(element)) return 'heading';
  if (element.localName === 'img') return 'img';
  if (isDraggable(element)) return 'draggable';
  const declared = element.getAttribute('role');
  if (declared === 'listbox') return 'listbox';
  if (element.localName === 'dialog' || declared?.endsWith('dialog') || element.ariaModal === 'true') return 'dialog';
  const isClickable = [hearsPresses, beginsHandCursor, isBareLink, isDelegatedItem, hasRovingFocus].some((is) =>
    is(element),
  );
  return isClickable ? 'clickable' : 'element';
}

export function headingLevel(element: Element): number {
  const tag = element.localName;
  if (tag.length === 2 && tag[0] === 'h') return Number(tag[1]) || 0;
  return element.getAttribute('role') === 'heading' ? Math.min(Number(element.getAttribute('aria-level')) || 2, 6) : 0;
}

const disables = (element: Element): boolean => element.matches('[aria-disabled=true], :disabled:not(fieldset)');

export const isDisabled = (element: Element): boolean => lineage(element).some(disables);

/** The same, for asking about all the controls of a page at once: each ancestor is asked only once. */
export const readsAsDisabled: (element: Element | undefined) => boolean = memo(
  (element) => element !== undefined && (disables(element) || readsAsDisabled(parentOf(element))),
);

/** An input that pages restyle by hiding it and showing its label. */
export function isLabelOperated(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && ['checkbox', 'radio', 'file'].includes(element.type);
}
