// What a field holds, and what it makes of losing the focus.
import { changeCount } from '../dom/changes.js';
import { forget } from '../dom/memo.js';
import { spokenText } from '../dom/names.js';
import { DIALOG } from '../dom/roles.js';
import { fieldValue } from '../dom/states.js';
import { focusedElement, holds, lineage } from '../dom/tree.js';
import { oneLine, renderedText } from '../dom/visibility.js';
import { awaitsOtherEnd, offersDates } from '../widgets/calendar.js';
import { isFloating, isMereNote, looksLikeSuggestions, neighboursOf } from '../widgets/suggestions.js';
import { declaredOptions, widgetAround } from './option-rows.js';
import { current } from './pinned.js';
import { breathe, isBusy } from './settle.js';

export const EDITABLE = 'input:not([type=hidden]), textarea, [contenteditable]:not([contenteditable=false])';
const SEARCHES = '[role=combobox], [role=searchbox], [type=search], [aria-autocomplete]';
/** How long a page gets, between keys, to move the caret or the focus. */
const BETWEEN_KEYS_MS = 30;

export interface FieldState {
  value: string;
  /** A slider's or a spin button's. */
  number: number | undefined;
  /** The browser's own complaint about the value. */
  complaint: string;
  /** Another field has the focus, and gets what is typed. */
  hasPassedFocus: boolean;
  /** The text that shares the field's box, such as tags or a prefix. */
  beside: string;
  popup: 'calendar' | 'suggestions' | undefined;
  /** To leave it might close it, or cancel what was typed. */
  needsFocus: boolean;
  isLeft?: boolean;
  /** It was left, nothing came of that, and it has the focus again. */
  isFinal?: boolean;
}

/** Fields that the page focused in answer to a click or key elsewhere, as it does with an inline editor. */
const summoned = new WeakSet<EventTarget>();
const suggestionLists = new WeakSet<Element>();
let lastInput: { target: EventTarget | undefined; isTab: boolean } | undefined;
let neighboursBefore = new Set<Element>();
let placeLeft: Element[] = [];
let isFocusingHere = false;

export function watchFocus(): void {
  for (const type of ['pointerdown', 'keydown']) {
    const note = (event: Event): void => {
      lastInput = { target: event.composedPath()[0], isTab: (event as KeyboardEvent).key === 'Tab' };
    };
    addEventListener(type, note, { capture: true, passive: true });
  }
  const noteFocus = (event: Event): void => {
    const field = event.composedPath()[0] as EventTarget;
    if (isFocusingHere || !lastInput || lastInput.isTab || lastInput.target === field) summoned.delete(field);
    else summoned.add(field);
  };
  addEventListener('focusin', noteFocus, true);
}

export function giveFocus(element: HTMLElement): boolean {
  isFocusingHere = true;
  element.focus({ preventScroll: true });
  isFocusingHere = false;
  return holds(element, focusedElement());
}

export function localeOf(element: Element): string {
  const declared =
    lineage(element)
      .find((each) => each.getAttribute('lang'))
      ?.getAttribute('lang') ?? '';
  // Setting up Intl takes milliseconds, which a page in the browser's own language is spared.
  if (declared === navigator.language || declared === navigator.language.split('-')[0]) return declared;
  try {
    return Intl.NumberFormat.supportedLocalesOf(declared.replace('_', '-'))[0] ?? navigator.language;
  } catch {
    // Pages put anything in `lang`.
    return Intl.NumberFormat().resolvedOptions().locale;
  }
}

export const numberOf = ({ ariaValueNow }: Element): number | undefined =>
  ariaValueNow ? Number(ariaValueNow) : undefined;

export function textBeside(field: Element): string {
  const box = widgetAround(field).findLast(
    (each) => each.querySelectorAll(EDITABLE).length <= 2 && !each.querySelector('label'),
  );
  return box && box !== field ? spokenText(box, { decorations: true }) : '';
}

export function noteNeighbours(field: Element): void {
  neighboursBefore = new Set(neighboursOf(field).filter((each) => !suggestionLists.has(each)));
}

function popupOf(field: Element): FieldState['popup'] {
  if (!holds(field, focusedElement())) return undefined;
  const neighbours = neighboursOf(field);
  if (/\d/.test(fieldValue(field)) && neighbours.some((it) => isFloating(it) && offersDates(it))) return 'calendar';
  const options = declaredOptions(field);
  if (options.length > 0) return isMereNote(options, fieldValue(field)) ? undefined : 'suggestions';
  // A combobox says so when it has options. What else it opens is a note such as "No options".
  const lists =
    field.ariaAutoComplete && field.role
      ? []
      : neighbours.filter((each) => !neighboursBefore.has(each) && looksLikeSuggestions(each));
  for (const list of lists) suggestionLists.add(list);
  return lists.length > 0 ? 'suggestions' : undefined;
}

/** Dialogs, and forms of several fields, focus their first field too, and that one is there to stay. */
function isPassing(field: Element): boolean {
  if (!summoned.has(field)) return false;
  const fellows = field.closest('form')?.querySelectorAll(EDITABLE).length ?? 0;
  return field.matches(SEARCHES) || (!field.closest(DIALOG) && fellows < 2);
}

/** What the field holds now, following a re-render. Absent if the page has removed it. */
export function readField(id: number): FieldState | undefined {
  const field = current(id);
  if (!field) return undefined;
  const focused = focusedElement();
  const isText = field.matches('input, textarea');
  const value = fieldValue(field);
  const popup = isText ? popupOf(field) : undefined;
  return {
    value,
    number: numberOf(field),
    complaint: field instanceof HTMLInputElement ? field.validationMessage : '',
    hasPassedFocus: Boolean(focused?.matches(EDITABLE)) && !holds(field, focused),
    beside: isText && (value === '' || field.matches('[type=tel]')) ? textBeside(field) : '',
    popup,
    needsFocus: popup === 'calendar' ? awaitsOtherEnd(field) : isPassing(field),
  };
}

/** A list that is open may close only when the focus goes to another element, as those on Floating UI do. */
async function takeFocusFrom(field: HTMLElement): Promise<void> {
  const elsewhere = field.ariaExpanded === 'true' ? document.createElement('span') : undefined;
  if (elsewhere) {
    elsewhere.tabIndex = -1;
    (field.closest(DIALOG) ?? document.body).append(elsewhere);
    giveFocus(elsewhere);
  }
  field.blur();
  await breathe(0);
  elsewhere?.remove();
}

/**
 * Takes the focus from the field, which is when many pages check, reshape or drop its text. With `onlyIfHolds`, a field
 * is left only if it holds that very text and has nothing open.
 */
export async function leaveField(id: number, onlyIfHolds?: string): Promise<FieldState | undefined> {
  const state = readField(id);
  const field = current(id);
  if (!state || !field) return undefined;
  if (onlyIfHolds !== undefined && (state.value !== onlyIfHolds || state.popup || state.needsFocus)) return state;
  const hadFocus = field === focusedElement();
  const changes = changeCount();
  placeLeft = lineage(field);
  await takeFocusFrom(field);
  forget();
  const isFinal = !state.popup && !isBusy() && changeCount() === changes && fieldValue(field) === state.value;
  if (isFinal && hadFocus) giveFocus(field);
  return { ...state, isLeft: true, isFinal };
}

/** For a field that went away when it was left: whether what was around it shows the text. */
export function showsInItsPlace(text: string): boolean {
  const place = placeLeft.find(({ isConnected }) => isConnected);
  return place !== undefined && oneLine(renderedText(place)).includes(oneLine(text));
}

/** Gives the focus back, unless the page has put it somewhere. Says whether the page has more to do. */
export function returnTo(id: number): boolean {
  const field = current(id);
  if (!field || focusedElement()?.matches(EDITABLE)) return false;
  giveFocus(field);
  return isBusy();
}

/** Lets the page answer a key, and says whether the field still has the focus. */
export async function afterKey(id: number): Promise<boolean> {
  await breathe(BETWEEN_KEYS_MS);
  const field = current(id);
  forget();
  return field !== undefined && holds(field, focusedElement());
}

export const isListFocused = (): boolean => focusedElement()?.ariaExpanded === 'true';

export function dropFocus(): void {
  (focusedElement() as HTMLElement | undefined)?.blur();
}
