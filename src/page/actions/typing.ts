import { BrowserError } from '../../errors.js';
import { z } from '../../zod.js';
import { matchesDomain } from '../domains.js';
import type { Field, FieldState } from '../injected/act/fields.js';
import { KEY_CODES, parseChord } from '../keys.js';
import { aimAt, type Located, refuse, whenReady } from '../locate.js';
import { defuse, quote } from '../render.js';
import type { Turn } from '../turn.js';
import { plainKey, readField, Typist } from '../typist.js';
import { defineAction, flag, MAX_TEXT_LENGTH, target } from './define.js';
import { named, quoted, sentence } from './spelling.js';

/** A snapshot writes a line break in that way, and a shell passes it on as two characters. */
const ESCAPE_NOTE = 'The \\n went in as a backslash and an n. For a new line, give a real line break.';

async function prepare(turn: Turn, element: Located, text: string): Promise<{ element: Located; field: Field }> {
  await aimAt(turn, element, { forKeys: true });
  await turn.begin(element.frameId);
  const field = await turn.call(element.frameId, 'prepareField', element.id, text);
  if ('refused' in field) {
    const error = refuse(element, field.refused);
    // Waiting helps a field that is read-only for now, and not one that cannot hold such text.
    throw field.forNow ? error : new BrowserError('NOT_APPLIED', error.message);
  }
  const { typeOnlyOn } = turn.options;
  if (typeOnlyOn && !matchesDomain(field.origin, typeOnlyOn)) {
    const sites = typeOnlyOn.join(', ');
    throw new BrowserError(
      'NOT_ALLOWED',
      `${element.label} is on ${field.origin}. A secret is typed only on ${sites}.`,
    );
  }
  return { element, field };
}

export const type = defineAction({
  description: "Replace a field's content",
  schema: z.strictObject({
    target,
    text: z.string().max(MAX_TEXT_LENGTH).describe('The new content'),
    submit: flag('Press Enter afterwards'),
  }),
  positional: ['target', 'text'],
  changesPage: true,
  secret: ['text'],
  purpose: 'type',
  model: { fields: ['target', 'text', 'submit'], hint: "Replace a field's text; submit presses Enter" },
  act: 'target, text, submit?',
  mcp: { fields: ['target', 'text', 'submit'], hint: 'submit presses Enter' },
  phrases: ['fill (?:in )?<target> with <text>', 'type <"text"> in(?:to)? <target>'].map(
    (phrase) => `${phrase}(?<submit> and (?:submit|press Enter))?`,
  ),
  write: ({ target, text, submit }) => sentence('fill', named(target), 'with', quoted(text), submit && 'and submit'),
}).handle<{ value?: string; password: boolean }>(async (turn, { target, text, submit }) => {
  const { element, field } = await whenReady(turn, target, 'type', (it) => prepare(turn, it, text));
  const { password } = field;
  // A secret may not be given back, even in part or as the page has reshaped it.
  const isSecret = password || turn.options.typeOnlyOn !== undefined;
  const typist = new Typist(turn, element, field, text);
  const state = await typist.enter();
  if (!state) return { message: turn.done as string, data: { password } };
  turn.stated.push(...field.ids.map((id) => ({ ...element, id })));
  if (!typist.isTaken(state)) {
    const holds = isSecret ? 'something else' : quote(state.value);
    const cause =
      state.hasPassedFocus && field.kind !== 'boxes'
        ? 'The page moved the focus to another field, which may have got the text.'
        : 'The page may want another format.';
    throw new BrowserError('NOT_APPLIED', `${element.label} did not take the text: it holds ${holds}. ${cause}`);
  }
  const id = field.ids[0] as number;
  const done = `${text ? 'Typed into' : 'Cleared'} ${element.label}${submit ? ' and pressed Enter' : ''}.`;
  const report = ({ value, complaint }: FieldState): string =>
    done +
    (!isSecret && value.trim() !== text.trim() ? ` It reads ${quote(value)}.` : '') +
    (!isSecret && field.isMultiline && text.includes('\\n') && !text.includes('\n') ? ` ${ESCAPE_NOTE}` : '') +
    (complaint && !isSecret && text ? ` The browser finds it invalid: ${defuse(complaint)}` : '');
  const isPicking = async (): Promise<boolean> =>
    field.kind === 'text' && /\d/.test(text) && turn.call(element.frameId, 'isPicking', id);
  const hasCalendar = await isPicking();
  if (submit) {
    await turn.send(report(state), () => turn.driver.press([plainKey('Enter')]));
    await turn.settle();
  }
  const readBack = (): Promise<FieldState | undefined> => readField(turn, element.frameId, id);
  // Such a field decides on its text when it is left, unless Enter has closed its calendar.
  const mustLeave = hasCalendar && (!submit || ((await readBack()) !== undefined && (await isPicking())));
  if (mustLeave) {
    await turn.send(report(state), () => turn.driver.call(element.frameId, 'leaveField', id));
    await turn.settle(true);
  }
  const settled = (hasCalendar && (await readBack())) || state;
  if (mustLeave && !typist.isTaken(settled) && ['', field.held].includes(settled.value)) {
    throw new BrowserError(
      'NOT_APPLIED',
      `${element.label} dropped the text when the focus left it, and holds ${isSecret ? 'something else' : quote(settled.value)}. ` +
        `It may want another format, ${submit ? '' : 'Enter (use submit), '}or a click in its calendar.`,
    );
  }
  return { message: report(settled), data: { value: isSecret ? undefined : settled.value, password } };
});

async function frameWithFocus(turn: Turn, frameId: string): Promise<string> {
  const inner = await turn.call(frameId, 'focusedFrame');
  return inner ? frameWithFocus(turn, inner) : frameId;
}

export const press = defineAction({
  description: 'Press a key or chord',
  schema: z.strictObject({
    key: z.string().min(1).describe('Such as Enter, Escape or Control+A'),
    target: target.optional().describe('Focus this element first'),
  }),
  positional: ['key', 'target'],
  changesPage: true,
  unchecked: true,
  model: { fields: ['key'], hint: 'Such as Escape or Control+A' },
  act: 'key, target?',
  mcp: { fields: ['key', 'target'], hint: 'Such as Enter or Control+A' },
  phrases: ['press (?:the )?<key>(?: key)?(?: in <target>)?'],
  write: ({ key, target }) =>
    sentence('press', /^(?:Enter|Escape|Tab)$/.test(key) ? key : quoted(key), target && `in ${named(target)}`),
  examples: [{ key: 'Enter' }, { key: 'Control+A', target: 'e1' }],
}).handle(async (turn, { key, target }) => {
  const chord = parseChord(key, /mod|controlormeta/i.test(key) && (await turn.call(turn.page.mainFrame, 'isMac')));
  const focusOn = async (element: Located): Promise<Located> => {
    await aimAt(turn, element, { forKeys: true });
    if (await turn.call(element.frameId, 'focus', element.id)) return element;
    throw refuse(element, 'cannot take the keyboard focus. Click it, then press the key with no target.');
  };
  const element = target === undefined ? undefined : await whenReady(turn, target, 'click', focusOn);

  await turn.begin(turn.page.mainFrame);
  const frameId = element?.frameId ?? (await frameWithFocus(turn, turn.page.mainFrame));
  if (frameId !== turn.page.mainFrame) await turn.begin(frameId);
  const isCharacter = !(chord.key in KEY_CODES) && chord.modifiers.every((modifier) => modifier === 'Shift');
  const password = isCharacter && (await turn.call(frameId, 'isPasswordFocused'));
  const message = `Pressed ${password ? 'a key' : key}${element ? ` in ${element.label}` : ''}.`;
  await turn.send(message, () => turn.driver.press([chord]));
  await turn.settle(/^(Page|Arrow|Home|End| )/.test(chord.key));
  return { message, data: { password } };
});
