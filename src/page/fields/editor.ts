// Rich editors, code editors and terminals. They own their text, and may draw only some of it.
import { BrowserError, outcomeUnknown } from '../../errors.js';
import type { Edit } from '../injected/act/editing.js';
import type { Located } from '../locate.js';
import type { Turn } from '../turn.js';
import { placeOf } from './phrase.js';
import { charactersOf, MAX_KEYED_LENGTH, type Typed, Typist } from './typist.js';

const withoutSpace = (text: string): string => text.replace(/[\s\u200b\ufeff]/g, '');
const oneSpaced = (text: string): string =>
  text
    .replace(/[\u200b\ufeff]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
const linesOf = (text: string): string[] => text.split('\n').filter((line) => line.trim());

/** Selects everything and asks the editor to copy it. Absent unless it is an editor of plain text, and answers. */
async function copyAll(typist: Typist): Promise<string | undefined> {
  // In an empty block of a block editor, select-all takes the whole document.
  if (!(await typist.call('isBlank', typist.id))) await typist.selectAll();
  return typist.call('copySelection', typist.id);
}

/** The exact text of a code editor, drawn or not; absent for anything else. It leaves the caret at the end. */
export async function wholeValueOf(turn: Turn, element: Located): Promise<string | undefined> {
  const field = await turn.call(element.frameId, 'prepareToCopy', element.id);
  if (!field) return undefined;
  const typist = new Typist(turn, element, field);
  const { done } = turn;
  const value = await copyAll(typist);
  await typist.press('ArrowRight');
  // Those keys changed no content, so a failure from here on leaves nothing in doubt.
  turn.done = done;
  return value;
}

/** Pasted text goes in as it is. Typed text would be indented, and have its brackets closed. */
async function paste(typist: Typist, text: string): Promise<void> {
  if (!(await typist.paste(text))) await typist.insert(text);
  await typist.turn.settle();
}

async function editCode(typist: Typist, before: string, text: string, edit?: Edit): Promise<Typed> {
  const at = edit?.replace === undefined ? undefined : placeOf(edit.replace, before);
  if (typeof at === 'object') {
    await typist.press('ArrowRight');
    throw new BrowserError(at.code, `${typist.element.label} ${at.refused}`);
  }
  const expected =
    at === undefined
      ? (edit ? before : '') + text
      : before.slice(0, at) + text + before.slice(at + (edit?.replace ?? '').length);
  const put = async (content: string): Promise<string | undefined> => {
    if (content) await paste(typist, content);
    else if (!edit?.append) await typist.press('Backspace');
    return (await typist.read()) && copyAll(typist);
  };
  // Everything is selected, so this key puts the caret at the end.
  if (edit?.append) await typist.press('ArrowRight');
  const made = await put(edit?.append ? text : expected);
  if (made === undefined) throw outcomeUnknown(`${typist.element.label} got the text, and could not be read back.`);
  const now = made === expected || made === before ? made : await put(before);
  await typist.press('ArrowRight');
  if (made === expected) return { value: made, expected };
  typist.field.held = before;
  throw typist.refusal(made, now, 'It may be read-only, or reformat what it gets.');
}

/** Selecting everything would lose the caret, so the new text alone is selected and read back. */
async function pasteAtCaret(typist: Typist, text: string): Promise<Typed> {
  const { turn } = typist;
  const before = await typist.call('drawnText', typist.id);
  await paste(typist, text);
  const tail = charactersOf(text).slice(-MAX_KEYED_LENGTH);
  await typist.send(() => turn.driver.press(tail.map(() => ({ key: 'ArrowLeft', modifiers: ['Shift'] }))));
  await typist.call('nextFrame');
  const copied = await typist.call('copySelection', typist.id);
  await typist.press('ArrowRight');
  if (copied?.endsWith(tail.join('')) && before !== (await typist.call('drawnText', typist.id))) return { value: text };
  throw outcomeUnknown(`${typist.element.label} got the text, and does not show it before the caret.`);
}

/** A terminal has no value. It takes keys where its cursor is, and shows them or not as its program likes. */
export async function fillTerminal(typist: Typist, text: string): Promise<Typed> {
  const { element, id } = typist;
  if (text.includes('\n'))
    throw new BrowserError('NOT_APPLIED', `${element.label} would run each line. Type one at a time, with submit.`);
  const before = withoutSpace(await typist.call('drawnText', id));
  const characters = charactersOf(text);
  await typist.call('countInput', id);
  for (const character of characters) if (!(await typist.key(character))) break;
  await typist.turn.settle(true);
  const after = withoutSpace(await typist.call('drawnText', id));
  if (after !== before && after.includes(withoutSpace(text))) return { value: text };
  if (typist.field.kind === 'terminal' && (await typist.call('countInput', id)) >= characters.length)
    return { value: text, note: 'It got every key, and does not show them.' };
  throw outcomeUnknown(`${element.label} was sent the keys, and does not show the text.`);
}

/** A hidden field catches the keys, and the editor draws the text itself. */
export async function fillCatcher(typist: Typist, text: string, edit?: Edit): Promise<Typed> {
  const { element, id } = typist;
  if (edit?.atCaret) return text ? pasteAtCaret(typist, text) : { value: '' };
  const whole = await copyAll(typist);
  if (whole !== undefined) return editCode(typist, whole, text, edit);
  if (edit)
    throw new BrowserError('NOT_APPLIED', `${element.label} does not give out its text. Click in it, and use press.`);
  const before = await typist.call('drawnText', id);
  await (text ? paste(typist, text) : typist.press('Backspace'));
  await typist.turn.settle(true);
  const drawn = await typist.call('drawnText', id);
  if (withoutSpace(drawn) === withoutSpace(text) || (drawn !== before && (await copyAll(typist)) === text)) {
    await typist.press('ArrowRight');
    return { value: text };
  }
  if (drawn !== before || (await typist.read())?.value !== text)
    throw outcomeUnknown(`${element.label} got the text, and shows ${typist.shown(drawn)}.`);
  // The text is still lying in the hidden field, so the page goes by keys alone.
  await typist.call('emptyCatcher', id);
  return fillTerminal(typist, text);
}

/** In a block editor each line is a field of its own, and Enter makes the next. */
async function fillBlocks(typist: Typist, text: string): Promise<Typed> {
  const blocks: number[] = [];
  await copyAll(typist);
  for (const line of text.split('\n')) {
    if (blocks.length > 0) await typist.press('Enter');
    await typist.turn.settle();
    const id = await typist.call('focusedEditor');
    if (id === undefined || blocks.includes(id))
      throw outcomeUnknown(`${typist.element.label} made no new block after line ${blocks.length} of the text.`);
    blocks.push(id);
    if (line) await typist.insert(line);
  }
  await typist.turn.settle();
  const value = (await Promise.all(blocks.map((id) => typist.read(id)))).map((state) => state?.value ?? '').join('\n');
  if (typist.holds(text, value)) return { value };
  throw typist.refusal(value, value, '');
}

async function editRich(typist: Typist, text: string, edit: Edit): Promise<Typed> {
  const { element, id } = typist;
  const plan = await typist.call('selectInEditor', id, edit, text);
  if ('refused' in plan) throw new BrowserError(plan.code, `${element.label} ${plan.refused}`);
  // The editor learns of the new selection from an event that comes later.
  await typist.call('nextFrame');
  if (text) await typist.insert(text);
  else if (edit.replace) await typist.press('Backspace');
  const state = await typist.settled();
  if (!state) return {};
  // A lost space counts, except around a line break, which becomes a new paragraph and no character.
  const tidy = text.includes('\n') ? withoutSpace : oneSpaced;
  if (tidy(await typist.call('editorText', id)) === tidy(plan.expected))
    return { value: state.value, expected: state.value };
  throw typist.refusal(state.value, state.value, state.value === typist.field.held ? '' : 'Press Control+Z to undo.');
}

export async function fillRich(typist: Typist, text: string, edit?: Edit): Promise<Typed> {
  const { field, id } = typist;
  if (edit?.atCaret) return field.isCode && text ? pasteAtCaret(typist, text) : editRich(typist, text, edit);
  const whole = await copyAll(typist);
  if (whole !== undefined) return editCode(typist, whole, text, edit);
  if (edit) return editRich(typist, text, edit);
  const hasLines = (value: string): boolean => linesOf(value).length >= linesOf(text).length;
  const block = text.includes('\n') ? await typist.call('blockKind', id) : undefined;
  if (block === 'block') return fillBlocks(typist, text);
  // Backspace in an empty block would remove the block.
  if (text) await typist.insert(text);
  else if (field.held) await typist.press('Backspace');
  let state = await typist.settled();
  if (state && !hasLines(state.value) && block === 'item') return fillBlocks(typist, text);
  if (state && text && !state.hasPassedFocus && !(typist.holds(text, state.value) && hasLines(state.value))) {
    // Typed text may have set off the editor's shortcuts, such as "- " for a list. Pasted text does not.
    await copyAll(typist);
    await paste(typist, text);
    state = await typist.read();
  }
  if (!state || typist.holds(text, state.value)) return { value: state?.value };
  throw typist.refusal(state.value, state.value, state.value === field.held ? '' : 'Press Control+Z to undo.');
}
