// What the page layer needs to know of, and do to, a field before and after it sends keys.
import { elementOf, register, resolve } from '../dom/registry.js';
import { frameIdOf, listensTo } from '../dom/revealed.js';
import { controlRole, isFieldRole } from '../dom/roles.js';
import { checkedState, fieldValue, isPassword, isReadOnly } from '../dom/states.js';
import { focusedElement, holds, lineage, queryAll } from '../dom/tree.js';
import { isRendered, oneLine } from '../dom/visibility.js';

const FORMATS: Record<string, string> = {
  date: '2027-05-06',
  time: '14:30',
  'datetime-local': '2027-05-06T14:30',
  month: '2027-05',
  week: '2027-W18',
  color: '#ff8800',
  range: '50',
  number: '42 or 3.5',
};
const KEY_EVENTS = ['keydown', 'keypress', 'keyup'];
const EDITABLE = 'input:not([type=hidden]), textarea, [contenteditable]:not([contenteditable=false])';

export interface Field {
  /** `text` and `rich` take keys, a `picker` takes a value, `boxes` a character each, and a `slider` arrow keys. */
  kind: 'text' | 'rich' | 'picker' | 'boxes' | 'slider';
  /** The field's id; for `boxes`, that of each. */
  ids: number[];
  password: boolean;
  hearsKeys: boolean;
  isMultiline: boolean;
  /** What it held before, unless that is a password. */
  held: string;
  origin: string;
}

/** The element itself, or the one field that a label or wrapper stands for. */
function fieldFor(element: Element): Element {
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  if (element.matches(EDITABLE) || (element as HTMLElement).isContentEditable) return element;
  const inner = queryAll(EDITABLE, element).filter(isRendered);
  return inner.length === 1 ? (inner[0] as Element) : element;
}

function codeBoxes(input: HTMLInputElement, length: number): Element[] {
  const isBox = (each: Element): boolean => each instanceof HTMLInputElement && each.maxLength === 1;
  if (!isBox(input) || length < 2) return [];
  for (const around of lineage(input).slice(1, 5)) {
    const boxes = [...around.querySelectorAll('input')].filter(isBox);
    if (boxes.length > 1) return boxes.slice(boxes.indexOf(input));
  }
  return [];
}

function whyInputRefuses(input: HTMLInputElement, text: string): string | undefined {
  if (/[\r\n]/.test(text)) return 'holds a single line, and the text has a line break. Use submit to press Enter.';
  const format = FORMATS[input.type];
  if (!format || text === '') return undefined;
  const probe = input.cloneNode() as HTMLInputElement;
  probe.value = text;
  if (input.type === 'range' && Number(probe.value) !== Number(text)) {
    return `takes a number from ${input.min || 0} to ${input.max || 100} in steps of ${input.step || 1}.`;
  }
  const isValid = input.type === 'color' ? probe.value === text.toLowerCase() : probe.value !== '';
  return isValid ? undefined : `takes a ${input.type === 'range' ? 'number' : input.type} such as ${format}.`;
}

/** The editor that an element is, or is a part of. An island that cannot be edited may hold an editor of its own. */
function editorOf(element: Element): HTMLElement | undefined {
  if (!(element instanceof HTMLElement) || !element.isContentEditable || element.matches('input, textarea, select'))
    return undefined;
  return (element.parentElement && element.localName !== 'body' && editorOf(element.parentElement)) || element;
}

export function focus(id: number): boolean {
  const element = elementOf(id) as HTMLElement;
  const host = editorOf(element) ?? element;
  host.focus({ preventScroll: true });
  return holds(host, focusedElement());
}

export function leaveField(id: number): void {
  (elementOf(id) as HTMLElement).blur();
}

export function dropFocus(): void {
  (focusedElement() as HTMLElement | undefined)?.blur();
}

/** Focuses the field and selects its content, or says why it cannot take this text. */
export function prepareField(id: number, text: string): Field | { refused: string; forNow?: boolean } {
  const given = fieldFor(elementOf(id)) as HTMLElement;
  const field = editorOf(given) ?? given;
  if (field !== given && oneLine(fieldValue(field)) !== oneLine(fieldValue(given))) {
    return {
      refused:
        'is only a part of an editor, and typing replaces all of it. Type the whole text into the editor, or click here and use press.',
    };
  }
  const role = controlRole(field) ?? '';
  const isNative = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  const isSlider = !isNative && !field.isContentEditable && field.hasAttribute('aria-valuenow');
  if (!(isNative ? isFieldRole(role) : field.isContentEditable || isSlider)) {
    const instead = /combobox|listbox/.test(role)
      ? 'select'
      : role === 'file'
        ? 'upload'
        : checkedState(field) === undefined
          ? 'click'
          : 'check';
    return { refused: `is not editable. Use ${instead}, or type into a text field.` };
  }
  const boxes = field instanceof HTMLInputElement ? codeBoxes(field, text.length) : [];
  const limit = boxes.length || (isNative && field.maxLength >= 0 ? field.maxLength : Number.POSITIVE_INFINITY);
  if (text.length > limit)
    return { refused: `takes at most ${limit} characters (maxlength), and the text has ${text.length}.` };
  const refused = field instanceof HTMLInputElement && whyInputRefuses(field, text);
  if (refused) return { refused };

  const ids = (boxes.length > 0 ? boxes : [field]).map((each) => register(each));
  // Some fields are read-only until focused, to keep autofill out.
  const isFocused = focus(ids[0] as number);
  if (isReadOnly(field))
    return { refused: 'is read-only. If it opens a picker, click it and choose there.', forNow: true };
  if (!isFocused)
    return {
      refused: 'does not keep the keyboard focus. Click it first, or close what takes the focus.',
      forNow: true,
    };
  const isPicker = field instanceof HTMLInputElement && field.type in FORMATS && field.type !== 'number';
  if (isNative && !isPicker) field.select();
  return {
    kind: boxes.length > 0 ? 'boxes' : isSlider ? 'slider' : isPicker ? 'picker' : isNative ? 'text' : 'rich',
    ids,
    password: isPassword(field),
    held: isNative && !isPassword(field) ? field.value : '',
    isMultiline: !(field instanceof HTMLInputElement),
    hearsKeys: listensTo(field, KEY_EVENTS) || KEY_EVENTS.some((type) => field.hasAttribute(`on${type}`)),
    origin,
  };
}

export function selectContent(id: number): void {
  focus(id);
  const field = elementOf(id);
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
}

export function announceChange(element: Element): void {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  element.dispatchEvent(new Event('change', { bubbles: true }));
}

export function setValue(id: number, value: string): void {
  const input = elementOf(id);
  // React shadows `value` on the element, and ignores a change that it saw being made.
  Reflect.set(HTMLInputElement.prototype, 'value', value, input);
  announceChange(input);
}

export interface FieldState {
  value: string;
  /** A slider's or a spin button's. */
  number: number | undefined;
  checked: boolean | 'mixed' | undefined;
  /** The browser's own complaint about the value. */
  complaint: string;
  /** Another field has the focus, and gets what is typed. */
  hasPassedFocus: boolean;
}

/** What the field holds now, following a re-render. Absent if the page has removed it. */
export function readField(id: number): FieldState | undefined {
  const own = elementOf(id);
  const field = own.isConnected ? own : resolve(id);
  if (typeof field === 'string') return undefined;
  const now = field.getAttribute('aria-valuenow');
  const focused = focusedElement();
  return {
    value: fieldValue(field),
    number: now === null ? undefined : Number(now),
    checked: checkedState(field),
    complaint: field instanceof HTMLInputElement ? field.validationMessage : '',
    hasPassedFocus: Boolean(focused?.matches(EDITABLE)) && !holds(field, focused),
  };
}

/** The id of the checkbox, radio or switch that an element is, labels or wraps. */
export function toggleFor(id: number): number | undefined {
  const element = elementOf(id);
  const candidates = [element, element instanceof HTMLLabelElement ? (element.control ?? element) : element];
  const inner = queryAll('input, [aria-checked]', element).filter((each) => checkedState(each) !== undefined);
  const toggle = [...candidates, ...(inner.length === 1 ? inner : [])].find((each) => checkedState(each) !== undefined);
  return toggle && register(toggle);
}

export function focusedFrame(): string | undefined {
  const focused = focusedElement();
  return focused && frameIdOf(focused);
}

export function isPasswordFocused(): boolean {
  const focused = focusedElement();
  return focused !== undefined && isPassword(focused);
}

export function isMac(): boolean {
  return navigator.platform.startsWith('Mac');
}

/** The id of the file input that an element is, labels or wraps. */
export function fileInputFor(id: number): number | undefined {
  const element = elementOf(id);
  const inner = element.querySelectorAll('input[type=file]');
  const input = element instanceof HTMLLabelElement ? element.control : inner.length === 1 ? inner[0] : element;
  return input instanceof HTMLInputElement && input.type === 'file' ? register(input) : undefined;
}

let filesGiven: number | undefined;

/** Pages empty the input as soon as they have read it, so the files are counted as they arrive. */
export function expectFiles(id: number): { multiple: boolean; disabled: boolean } {
  const input = elementOf(id) as HTMLInputElement;
  filesGiven = undefined;
  const count = (): void => {
    filesGiven = input.files?.length;
  };
  input.addEventListener('input', count, { capture: true, once: true });
  return { multiple: input.multiple, disabled: input.matches(':disabled') };
}

export function countFiles(id: number): number {
  return filesGiven ?? (elementOf(id) as HTMLInputElement).files?.length ?? 0;
}
