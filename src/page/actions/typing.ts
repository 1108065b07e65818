import { z } from '../../zod.js';
import { fill, prepare } from '../fields/fill.js';
import { whenAlive } from '../fields/reach.js';
import { plainKey } from '../fields/typist.js';
import { KEY_CODES, parseChord } from '../keys.js';
import { aimAt, type Located, refuse, whenReady } from '../locate.js';
import { quote } from '../render.js';
import type { Turn } from '../turn.js';
import { defineAction, flag, MAX_TEXT_LENGTH, target, words } from './define.js';
import { named, quoted, sentence } from './spelling.js';

/** A snapshot writes a line break in that way, and a shell passes it on as two characters. */
const ESCAPE_NOTE = 'The \\n went in as a backslash and an n. For a new line, give a real line break.';

export const type = defineAction({
  description: "Replace a field's content, or add to it",
  schema: z
    .strictObject({
      target,
      text: z.string().max(MAX_TEXT_LENGTH).describe('The new content'),
      submit: flag('Press Enter afterwards'),
      append: flag('Add the text at the end'),
      atCaret: flag('Put the text where the caret is'),
      replace: words('Put the text in the place of this one phrase'),
    })
    .refine(
      ({ append, atCaret, replace }) => [append, atCaret, replace].filter(Boolean).length < 2,
      'Give only one of append, atCaret and replace.',
    ),
  positional: ['target', 'text'],
  changesPage: true,
  secret: ['text'],
  purpose: 'type',
  model: {
    fields: ['target', 'text', 'submit', 'append', 'replace'],
    hint: "Replace a field's text, or only the phrase in replace; submit presses Enter",
  },
  act: 'target, text, submit?',
  mcp: {
    fields: ['target', 'text', 'submit', 'append', 'replace'],
    hint: 'submit presses Enter; replace is the old phrase',
  },
  phrases: [
    'fill (?:in )?<target> with <text>',
    'type <"text"> (?<append>at the end of) <target>',
    'type <"text"> (?<atCaret>at the caret in) <target>',
    'type <"text"> in(?:to)? <target>',
    'replace <"replace"> with <"text"> in <target>',
  ].map((phrase) => `${phrase}(?<submit> and (?:submit|press Enter))?`),
  write: ({ target, text, submit, append, atCaret, replace }) => {
    const place = append ? 'at the end of' : atCaret && 'at the caret in';
    const step = replace
      ? ['replace', quoted(replace), 'with', quoted(text), 'in', named(target)]
      : place
        ? ['type', quoted(text), place, named(target)]
        : ['fill', named(target), 'with', quoted(text)];
    return sentence(...step, submit && 'and submit');
  },
}).handle<{ value?: string; password: boolean }>(
  async (turn, { target, text, submit = false, append, atCaret, replace }) => {
    const edit =
      append || atCaret || replace ? { append, atCaret, replace: replace?.replaceAll('\r\n', '\n') } : undefined;
    // Text areas and editors keep a line break as one character.
    const request = { text: text.replaceAll('\r\n', '\n'), submit, edit };
    const typist = await whenAlive(turn, target, 'type', (it) => prepare(turn, it, request));
    const { element, field, isSecret } = typist;
    const { value, expected = request.text, note, isSubmitted } = await fill(typist, request);
    const verb = replace ? 'Replaced the phrase in' : text || edit ? 'Typed into' : 'Cleared';
    const hasEscape = field.isMultiline && text.includes('\\n') && !text.includes('\n');
    const isSent = submit && (isSubmitted || value !== undefined);
    const message = [
      `${verb} ${element.label}${isSent ? ' and pressed Enter' : ''}.`,
      value === undefined && 'The page then took the field away.',
      !isSecret && value !== undefined && value.trim() !== expected.trim() && `It reads ${quote(value)}.`,
      !isSecret && hasEscape && ESCAPE_NOTE,
      note,
    ]
      .filter(Boolean)
      .join(' ');
    if (value !== undefined) turn.stated.push(...field.ids.map((id) => ({ ...element, id })));
    if (isSent && !isSubmitted) {
      await turn.send(message, () => turn.driver.press([plainKey('Enter')]));
      await turn.settle();
    }
    return { message, data: { value: isSecret ? undefined : value, password: field.password } };
  },
);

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
