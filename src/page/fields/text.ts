// Fills an input or a text area, and judges it by what it keeps when the focus leaves.
import { outcomeUnknown } from '../../errors.js';
import type { FieldState } from '../injected/act/field-state.js';
import { defuse } from '../render.js';
import { choose } from './choosing.js';
import { formsOfDay, isIsoDay } from './dates.js';
import { charactersOf, MAX_KEYED_LENGTH, plainKey, type Typed, type Typist } from './typist.js';

type Reading = FieldState | undefined;

const hasKeys = (text: string): boolean => text !== '' && text.length <= MAX_KEYED_LENGTH && !/[\n\t]/.test(text);

async function clear(typist: Typist): Promise<void> {
  let before: string | undefined;
  // A mask that keeps its own copy of the value may ignore the selection, and delete one character for each key.
  for (let round = 0; round < MAX_KEYED_LENGTH; round++) {
    const value = (await typist.read())?.value;
    if (!value || value === before) return;
    before = value;
    await typist.call('selectContent', typist.id);
    await typist.press('Backspace');
  }
}

/** Stops if the page takes the focus away, so that no other field gets the rest. */
async function typeKeys(typist: Typist, text: string): Promise<void> {
  const characters = charactersOf(text);
  for (const [index, character] of characters.entries()) {
    if ((await typist.key(character)) || index === characters.length - 1) continue;
    const state = await typist.settled();
    if (!state) throw outcomeUnknown(`${typist.element.label} went away before it had all of the text.`);
    if (state.value !== '') return;
    // The key was a shortcut, as + opens the list of countries in a phone field. Inserted text is never one.
    if (await typist.call('isListFocused')) await typist.press('Escape');
    await typist.call('selectContent', typist.id);
    return typist.insert(text);
  }
}

async function retype(typist: Typist, text: string): Promise<void> {
  await clear(typist);
  await typist.call('selectContent', typist.id);
  await typeKeys(typist, text);
}

/** A phone field may show its country's prefix beside the number. */
function isTaken(typist: Typist, text: string, { value, beside }: FieldState): boolean {
  const prefix = text.startsWith('+') && /\+\d{1,4}/.exec(beside)?.[0];
  return typist.holds(text, value) || Boolean(prefix && typist.holds(text, `${prefix} ${value}`));
}

/** Replaces the selected content. With `leave`, a field that holds the very text is left in the same round trip. */
async function put(typist: Typist, text: string, leave = false): Promise<Reading> {
  const mayBeKeyed = hasKeys(text);
  // A text area that listens for keys does so to indent and to close brackets.
  const isKeyed = mayBeKeyed && typist.field.hearsKeys && !typist.field.isMultiline;
  await (text === '' ? clear(typist) : isKeyed ? retype(typist, text) : typist.insert(text));
  await typist.turn.settle();
  let state = await (leave ? leaveField(typist, text) : typist.read());
  const isRefused = (it: Reading): boolean =>
    mayBeKeyed && it !== undefined && !it.isLeft && !it.hasPassedFocus && !isTaken(typist, text, it);
  // The page turned the inserted text down, so it wants keys.
  if (isRefused(state) && !isKeyed) {
    await retype(typist, text);
    state = await typist.settled();
  }
  if (!isRefused(state)) return state;
  // A date field that moves between its sections as it likes still takes a whole value that is pasted.
  await typist.call('selectContent', typist.id);
  return (await typist.paste(text)) ? typist.settled() : state;
}

/** Changes only the part that is selected. */
async function putPart(typist: Typist, text: string): Promise<Reading> {
  const { hearsKeys, isMultiline, whole, held } = typist.field;
  if (text === '' && whole !== held) await typist.press('Backspace');
  else if (hearsKeys && !isMultiline && hasKeys(text)) await typeKeys(typist, text);
  else if (text !== '') await typist.insert(text);
  return typist.settled();
}

async function leaveField(typist: Typist, onlyIfHolds?: string): Promise<Reading> {
  const state = await typist.ifStillThere(() => typist.call('leaveField', typist.id, onlyIfHolds));
  if (!state?.isLeft || state.isFinal) return state;
  await typist.turn.settle(state.popup === 'calendar');
  const settled = await typist.read();
  if (settled) return { ...settled, isLeft: true, popup: state.popup };
  // An inline editor that goes away with the focus has either saved its text or thrown it away.
  if ((await typist.ifStillThere(() => typist.call('showsInItsPlace', state.value))) === false)
    throw outcomeUnknown(`${typist.element.label} went away when the focus left it. It may want Enter (use submit).`);
  return undefined;
}

async function restore(typist: Typist, state: FieldState): Promise<string | undefined> {
  const { held } = typist.field;
  if (state.value === held || state.hasPassedFocus) return state.value;
  await typist.call('selectContent', typist.id);
  const restored = await put(typist, typist.holds('', held) ? '' : held);
  return (restored && !restored.needsFocus ? await leaveField(typist) : restored)?.value;
}

async function refuse(typist: Typist, state: FieldState): Promise<never> {
  const isDropped = state.isLeft && ['', typist.field.held].includes(state.value);
  const advice = state.hasPassedFocus
    ? 'The page moved the focus to another field, which may have got the text.'
    : !isDropped
      ? 'The page may want another format, or a value within its limits.'
      : `It dropped the text when the focus left it. It may want another format, Enter (use submit), or a choice from its ${state.popup === 'calendar' ? 'calendar' : 'list (use select)'}.`;
  throw typist.refusal(state.value, await restore(typist, state), advice);
}

/** An autocomplete that offers the very text either keeps it as typed, or wants the option to be picked. */
async function commitSuggestion(typist: Typist, text: string): Promise<Typed> {
  const left = await leaveField(typist);
  if (!left) return {};
  if (!isTaken(typist, text, left)) {
    await choose(typist.turn, { ...typist.element, id: typist.id }, [text]);
    return { value: text, note: 'It keeps only its own options, so that one was picked.' };
  }
  // Bring the suggestions back: the caller may mean to click one.
  await typist.call('selectContent', typist.id);
  return { value: (await put(typist, text))?.value };
}

async function submitText(typist: Typist, text: string, typed: FieldState): Promise<Typed | FieldState> {
  const done = `Typed into ${typist.element.label} and pressed Enter.`;
  await typist.turn.send(done, () => typist.turn.driver.press([plainKey('Enter')]));
  let state = await typist.settled();
  // A field with a calendar decides on its text when it is left, unless Enter has closed the calendar.
  if (state?.popup === 'calendar' && !state.needsFocus) state = await leaveField(typist);
  // A form that was sent empties or resets its fields, and a list puts its option there. A number is judged by its limits.
  const isJudged = state?.isLeft || (Number(text) && Number(state?.value) && state?.value !== typist.field.held);
  if (state && isJudged && !isTaken(typist, text, state)) return state;
  const value = state && ![typist.field.held, ''].includes(state.value) ? state.value : typed.value;
  return { value, note: complaintAbout(typist, typed), isSubmitted: true };
}

function complaintAbout(typist: Typist, { complaint, value }: FieldState): string | undefined {
  return complaint && value && !typist.isSecret ? `The browser finds it invalid: ${defuse(complaint)}` : undefined;
}

/** How it went, or else the state of a field that did not keep the text. */
async function attempt(typist: Typist, text: string, form: string, submit: boolean): Promise<Typed | FieldState> {
  const { field } = typist;
  const wanted = field.whole ?? text;
  let state = field.isPartSelected ? await putPart(typist, text) : await put(typist, form, !submit);
  if (!state) return {};
  if (!state.isLeft) {
    if (!isTaken(typist, wanted, state)) return state;
    if (submit) return submitText(typist, wanted, state);
    if (state.popup === 'suggestions') {
      const isOffered = !state.needsFocus && !typist.isSecret && (await typist.call('offers', typist.id, wanted));
      return isOffered
        ? commitSuggestion(typist, wanted)
        : { value: state.value, note: 'None of its suggestions is chosen yet.' };
    }
    if (state.needsFocus) return { value: state.value, note: complaintAbout(typist, state) };
    state = await leaveField(typist);
    if (!state) return {};
  }
  const isKept = isTaken(typist, wanted, state);
  const isEntry = !isKept && state.value === '' && state.beside.includes(wanted) && !field.beside.includes(wanted);
  if (!isKept && !isEntry) return state;
  // The next key is meant for this field. A calendar would only open again.
  if (!state.isFinal && state.popup !== 'calendar' && (await typist.call('returnTo', typist.id)))
    await typist.turn.settle();
  if (isEntry) return { value: wanted, note: 'The page made an entry of it, beside the field.' };
  return { value: state.value, note: complaintAbout(typist, state) };
}

export async function fillText(typist: Typist, text: string, submit: boolean): Promise<Typed> {
  const { whole, notation, isMultiline } = typist.field;
  const isDay = whole === undefined && !isMultiline && !typist.isSecret && isIsoDay(text);
  const forms = isDay ? formsOfDay(text, notation) : [whole ?? text];
  for (;;) {
    const result = await attempt(typist, text, forms.shift() as string, submit);
    if (!('beside' in result)) return { ...result, expected: whole };
    // Enter may have sent the form, so nothing follows it.
    // Only a field with a calendar parses what it gets: a mask would keep a day in the wrong order too.
    if (forms.length === 0 || submit || result.popup !== 'calendar') return refuse(typist, result);
    await typist.call('selectContent', typist.id);
  }
}

/** The browser's own fields for dates, times, colours and ranges take a value and no keys. */
export async function setPicker(typist: Typist): Promise<Typed> {
  const { turn, element, field, id } = typist;
  const set = async (value: string): Promise<Reading> => {
    await typist.send(() => turn.driver.call(element.frameId, 'setValue', id, value));
    return typist.settled();
  };
  const value = field.whole as string;
  const state = await set(value);
  if (!state || state.value === value) return { value: state?.value, note: state && complaintAbout(typist, state) };
  const restored = state.value === field.held ? state : await set(field.held);
  throw typist.refusal(state.value, restored?.value, 'The page may want a value within its limits.');
}
