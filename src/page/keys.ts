import { BrowserError } from '../errors.js';
import type { KeyInput, Modifier } from './driver.js';

/** Named keys, with the key codes that pages still go by. */
export const KEY_CODES: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Shift: 16,
  Control: 17,
  Alt: 18,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Insert: 45,
  Delete: 46,
  Meta: 91,
  ContextMenu: 93,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
};

const NAMES = new Map([
  ...Object.keys(KEY_CODES).map((name) => [name.toLowerCase(), name] as const),
  ...Object.entries({
    ctrl: 'Control',
    cmd: 'Meta',
    command: 'Meta',
    win: 'Meta',
    option: 'Alt',
    return: 'Enter',
    esc: 'Escape',
    del: 'Delete',
  }),
  ...Object.entries({
    space: ' ',
    spacebar: ' ',
    plus: '+',
    up: 'ArrowUp',
    down: 'ArrowDown',
    left: 'ArrowLeft',
    right: 'ArrowRight',
  }),
]);
const MODIFIERS: string[] = ['Alt', 'Control', 'Meta', 'Shift'] satisfies Modifier[];

/** Reads `Enter`, `ctrl+a` or `ControlOrMeta+Shift+Z`. */
export function parseChord(chord: string, isMac: boolean): KeyInput {
  const keys = chord.split(/\+(?!$)/).map((part) => {
    const name = part.replace(/[\s_-]/g, '').toLowerCase();
    if (name === 'controlormeta' || name === 'mod') return isMac ? 'Meta' : 'Control';
    const key = [...part].length === 1 ? part : (NAMES.get(name) ?? ([...name].length === 1 ? part.trim() : undefined));
    if (key !== undefined) return key;
    throw new BrowserError(
      'INVALID_INPUT',
      `Unknown key: ${part}. Use a name such as Enter, Escape or ArrowDown, or a chord such as Control+A. For text, use type.`,
    );
  });
  const key = keys.pop() as string;
  const stray = keys.find((each) => !MODIFIERS.includes(each));
  if (stray)
    throw new BrowserError('INVALID_INPUT', `${stray} cannot be held in a chord. Use ${MODIFIERS.join(', ')}.`);
  const modifiers = keys as Modifier[];
  // Control+A is written with a capital and pressed without Shift.
  const isLetterChord = modifiers.length > 0 && /^[a-z]$/i.test(key);
  return {
    key: isLetterChord ? (modifiers.includes('Shift') ? key.toUpperCase() : key.toLowerCase()) : key,
    modifiers,
  };
}
