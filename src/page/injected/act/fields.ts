// Tells what kind of field an element is, and gets it ready for text.
import { daysIn, type Notation } from '../../fields/dates.js';
import { cannot, notYet, type Refusal } from '../../fields/phrase.js';
import { type Found, present } from '../dom/locate.js';
import { spokenText } from '../dom/names.js';
import { elementOf } from '../dom/registry.js';
import { frameIdOf, listensTo } from '../dom/revealed.js';
import { controlRole, isDisabled, isFieldRole } from '../dom/roles.js';
import { checkedState, fieldValue, isPassword, isReadOnly } from '../dom/states.js';
import { focusedElement, lineage, queryAll } from '../dom/tree.js';
import { isRendered, oneLine } from '../dom/visibility.js';
import { catcherSurface, isCodeEditor, isTerminal } from '../widgets/editors.js';
import { boxesFrom, type Segment, segmentsAt, segmentText, unitsOf } from '../widgets/split-fields.js';
import { drawnInPlaceOf } from '../widgets/stand-ins.js';
import { type Edit, rangeIn } from './editing.js';
import { noteCell, segmentsText } from './field-parts.js';
import { EDITABLE, giveFocus, localeOf, noteNeighbours, numberOf, textBeside } from './field-state.js';
import { FORMATS, pickerValue } from './pickers.js';
import { current, pin } from './pinned.js';

const NO_FOCUS = 'does not keep the keyboard focus. Click it first, or close what takes the focus.';
const KEY_EVENTS = ['keydown', 'keypress', 'keyup'];

export interface Field {
  /** Each is filled in its own way: see `fill`. */
  kind: 'text' | 'picker' | 'rich' | 'catcher' | 'terminal' | 'boxes' | 'segments' | 'slider' | 'calendar' | 'cell';
  /** The field's id; for `boxes` and `segments`, that of each, the given one first. */
  ids: number[];
  password: boolean;
  hearsKeys: boolean;
  isMultiline: boolean;
  isCode: boolean;
  isMac: boolean;
  /** What it held before, and the text that was beside it. */
  held: string;
  beside: string;
  notation: Notation;
  origin: string;
  /** What it is to hold, where that is not the text itself. */
  whole?: string;
  /** Only the part that the text replaces is selected. */
  isPartSelected?: boolean;
  segments?: Segment[];
  /** A slider's limits. */
  range?: (number | null)[];
}

function describe(kind: Field['kind'], field: Element, others: Element[] = []): Field {
  return {
    kind,
    ids: [field, ...others.filter((other) => other !== field)].map((each) => pin(each)),
    password: isPassword(field),
    hearsKeys: listensTo(field, KEY_EVENTS) || KEY_EVENTS.some((type) => field.hasAttribute(`on${type}`)),
    isMultiline: field instanceof HTMLTextAreaElement || kind === 'rich' || kind === 'catcher',
    isCode: isCodeEditor(field),
    isMac: isMac(),
    held: kind === 'cell' ? spokenText(field) : fieldValue(field),
    beside: kind === 'text' ? textBeside(field) : '',
    notation: { locale: localeOf(field), hint: field.getAttribute('placeholder') ?? undefined },
    origin,
  };
}

/** The element itself, or the one field that a label, a wrapper or an editor's drawn text stands for. */
function fieldFor(element: Element): Element {
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  // Monaco keeps a spare text area for input methods, which is not the one that gets the keys.
  const isSpare = element instanceof HTMLTextAreaElement && element.readOnly && element.ariaHidden === 'true';
  const isOwn = element.matches(`${EDITABLE}, [aria-valuenow]`) || (element as HTMLElement).isContentEditable;
  if (!isSpare && (isOwn || catcherSurface(element))) return element;
  const inner = queryAll(
    `${EDITABLE}, [role=textbox], [role=slider]`,
    isSpare ? (element.parentElement as Element) : element,
  );
  const shown = inner.filter(
    (each) => each !== element && each.ariaHidden !== 'true' && (isRendered(each) || catcherSurface(each)),
  );
  return shown.length === 1 ? (shown[0] as Element) : element;
}

/** The editor that an element is, or is a part of. An island that cannot be edited may hold an editor of its own. */
function editorOf(element: Element): HTMLElement | undefined {
  if (!(element instanceof HTMLElement) || !element.isContentEditable || element.matches('input, textarea, select'))
    return undefined;
  return (element.parentElement && element.localName !== 'body' && editorOf(element.parentElement)) || element;
}

export function focus(id: number): boolean {
  const element = current(id);
  return element !== undefined && giveFocus(editorOf(element) ?? element);
}

/** What a person sees and clicks for a control that is itself out of reach. */
export function standInFor(id: number): Found | undefined {
  const element = elementOf(id);
  const standIn = isDisabled(element) ? undefined : (catcherSurface(fieldFor(element)) ?? drawnInPlaceOf(element));
  return standIn && present(standIn);
}

function prepareText(field: HTMLInputElement | HTMLTextAreaElement, text: string, edit?: Edit): Field | Refusal {
  const isInput = field instanceof HTMLInputElement;
  if (isInput && /[\r\n]/.test(text))
    return cannot('holds a single line, and the text has a line break. Use submit to press Enter.');
  // Whether a phrase is found would give the password away, piece by piece.
  if (edit?.replace && isPassword(field)) return cannot('holds a password. Type all of it anew.');
  const range = edit && rangeIn(field, edit);
  if (range && !Array.isArray(range)) return range;
  const whole = range && field.value.slice(0, range[0]) + text + field.value.slice(range[1]);
  const content = whole ?? text;
  const value = isInput && field.type in FORMATS ? pickerValue(field, content) : content;
  if (typeof value !== 'string') return value;
  const boxes = isInput && !edit ? boxesFrom(field, text.length) : [];
  if (boxes.length === 0 && field.maxLength >= 0 && content.length > field.maxLength)
    return cannot(`takes at most ${field.maxLength} characters (maxlength), and the text has ${content.length}.`);
  noteNeighbours(field);
  // Some fields are read-only until focused, to keep autofill out.
  const isFocused = giveFocus(field);
  if (isReadOnly(field))
    return calendarFor(field, text) ?? notYet('is read-only. If it opens a picker, click it and choose there.');
  if (!isFocused) return notYet(NO_FOCUS);
  if (isInput && field.type in FORMATS && field.type !== 'number')
    return { ...describe('picker', field), whole: value };
  // Email and number fields have no selection to set, and are typed anew.
  const isPartSelected = range !== undefined && field.selectionStart !== null;
  if (isPartSelected) field.setSelectionRange(...range);
  else field.select();
  return boxes.length > 0 ? describe('boxes', field, boxes) : { ...describe('text', field), whole, isPartSelected };
}

function calendarFor(field: Element, text: string): Field | undefined {
  const notation = { locale: localeOf(field) };
  const opensOne =
    field instanceof HTMLInputElement || field.ariaHasPopup || daysIn(fieldValue(field), notation).length > 0;
  return opensOne && daysIn(text, notation).length === 1 ? describe('calendar', field) : undefined;
}

function prepareSegments(given: Element, segments: Element[]): Field | Refusal {
  const field = (segments.includes(given) ? given : segments[0]) as HTMLElement;
  const units = unitsOf(segments) as Segment['unit'][];
  const described = describe('segments', field, segments);
  return {
    ...described,
    held: segmentsText(described.ids[0] as number) ?? '',
    segments: segments.map((it, index) => ({
      id: pin(it),
      unit: units[index] as Segment['unit'],
      text: segmentText(it),
      number: numberOf(it),
    })),
  };
}

function prepareOther(field: Element, text: string): Field | Refusal {
  const cell = lineage(field).find((each) => each.role === 'gridcell');
  const role = controlRole(field) ?? '';
  if (cell && !role && !isReadOnly(cell)) {
    noteCell(cell);
    return describe('cell', cell);
  }
  const instead = /combobox|listbox/.test(role)
    ? 'select'
    : role === 'file'
      ? 'upload'
      : checkedState(field) === undefined
        ? 'click'
        : 'check';
  return calendarFor(field, text) ?? cannot(`is not editable. Use ${instead}, or type into a text field.`);
}

/** Focuses the field and selects what the text replaces, or says why the field cannot take this text. */
export function prepareField(id: number, text: string, edit?: Edit): Field | Refusal {
  const field = prepare(elementOf(id), text, edit);
  const holdsText = 'refused' in field || ['text', 'picker', 'rich', 'catcher', 'cell'].includes(field.kind);
  return holdsText || !edit || (field.kind === 'terminal' && !edit.replace)
    ? field
    : cannot('takes only a whole value.');
}

function prepare(element: Element, text: string, edit?: Edit): Field | Refusal {
  const given = fieldFor(element) as HTMLElement;
  const segments = segmentsAt(given);
  if (segments.length > 0) return prepareSegments(given, segments);
  const field = editorOf(given) ?? given;
  if (!edit && field !== given && oneLine(fieldValue(field)) !== oneLine(fieldValue(given)))
    return cannot(
      'is only a part of an editor, and typing replaces all of it. Type the whole text into the editor, or replace a phrase.',
    );
  const isNative = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  const isCatcher = catcherSurface(field) !== undefined;
  if (isNative && !isCatcher && isFieldRole(controlRole(field) ?? '')) return prepareText(field, text, edit);
  const isSlider = !isNative && !field.isContentEditable && field.hasAttribute('aria-valuenow');
  if (!isCatcher && !isSlider && (isNative || !field.isContentEditable)) return prepareOther(field, text);
  if (isReadOnly(field)) return notYet('is read-only.');
  if (!giveFocus(field)) return notYet(NO_FOCUS);
  if (!isSlider) return describe(isCatcher ? (isTerminal(field) ? 'terminal' : 'catcher') : 'rich', field);
  return {
    ...describe('slider', field),
    range: [field.ariaValueMin, field.ariaValueMax].map((it) => (it ? Number(it) : null)),
  };
}

/** Focuses a code editor, whose text only the editor itself can give. Absent for anything else. */
export function prepareToCopy(id: number): Field | undefined {
  const field = fieldFor(elementOf(id)) as HTMLElement;
  const isEditor = catcherSurface(field) ? !isTerminal(field) : field.isContentEditable && isCodeEditor(field);
  return isEditor && giveFocus(field) ? describe('catcher', field) : undefined;
}

export function selectContent(id: number): void {
  const field = current(id);
  if (field) giveFocus(field);
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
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
