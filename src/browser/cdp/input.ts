// Trusted mouse and keyboard input. Events that belong together are sent without waiting in between.
import type { Protocol } from 'devtools-protocol';
import type { ClickInput, KeyInput, Modifier } from '../../page/driver.js';
import { KEY_CODES } from '../../page/keys.js';
import type { Point } from '../../page/results.js';
import type { Session } from './session.js';

const MODIFIER_BITS: Record<Modifier, number> = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
/** On macOS these chords belong to the application menu, so Chrome must be told what they do. */
const EDIT_COMMANDS: Record<string, string> = {
  a: 'selectAll',
  c: 'copy',
  v: 'paste',
  x: 'cut',
  z: 'undo',
  Z: 'redo',
  y: 'redo',
};
/** The sign keys of a US keyboard: plain, shifted, code and key code. */
const SIGNS: [string, string, string, number][] = [
  [' ', ' ', 'Space', 32],
  [';', ':', 'Semicolon', 186],
  ['=', '+', 'Equal', 187],
  [',', '<', 'Comma', 188],
  ['-', '_', 'Minus', 189],
  ['.', '>', 'Period', 190],
  ['/', '?', 'Slash', 191],
  ['`', '~', 'Backquote', 192],
  ['[', '{', 'BracketLeft', 219],
  ['\\', '|', 'Backslash', 220],
  [']', '}', 'BracketRight', 221],
  ["'", '"', 'Quote', 222],
  ...[...')!@#$%^&*('].map((sign, digit): [string, string, string, number] => [
    `${digit}`,
    sign,
    `Digit${digit}`,
    48 + digit,
  ]),
  ...[...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map((it): [string, string, string, number] => [
    it.toLowerCase(),
    it,
    `Key${it}`,
    it.charCodeAt(0),
  ]),
];
/** Drag libraries start after a few pixels, and find the target by the moves over it. */
const DRAG_START = 12;
const DRAG_STEPS = 4;

const bitsOf = (modifiers: Modifier[]): number =>
  modifiers.reduce((bits, modifier) => bits | MODIFIER_BITS[modifier], 0);

function keyEvent(key: string, held: Modifier[]): Omit<Protocol.Input.DispatchKeyEventRequest, 'type'> {
  const [
    plain = key,
    ,
    code = key in MODIFIER_BITS ? `${key}Left` : key in KEY_CODES ? key : '',
    keyCode = KEY_CODES[key] ?? 0,
  ] = SIGNS.find(([low, high]) => key === low || key === high) ?? [];
  return { key, code, windowsVirtualKeyCode: keyCode, modifiers: bitsOf(plain === key ? held : [...held, 'Shift']) };
}

export class Input {
  constructor(private readonly session: Session) {}

  async hover(point: Point): Promise<void> {
    await this.mouse({ type: 'mouseMoved', ...point });
  }

  async wheel(point: Point, by: Point): Promise<void> {
    await Promise.all([this.hover(point), this.mouse({ type: 'mouseWheel', ...point, deltaX: by.x, deltaY: by.y })]);
  }

  async click({ x, y, button, count, modifiers }: ClickInput): Promise<void> {
    const common = { x, y, modifiers: bitsOf(modifiers) };
    const sent = [this.mouse({ type: 'mouseMoved', ...common })];
    for (let clickCount = 1; clickCount <= count; clickCount++) {
      sent.push(
        this.mouse({ type: 'mousePressed', ...common, button, buttons: button === 'left' ? 1 : 2, clickCount }),
        this.mouse({ type: 'mouseReleased', ...common, button, buttons: 0, clickCount }),
      );
    }
    await Promise.all(sent);
  }

  async drag(from: Point, to: () => Promise<Point>): Promise<void> {
    let at = from;
    const move = (point: Point): Promise<unknown> => {
      at = point;
      return this.mouse({ type: 'mouseMoved', ...point, button: 'left', buttons: 1 });
    };
    await this.hover(from);
    await this.mouse({ type: 'mousePressed', ...from, button: 'left', buttons: 1, clickCount: 1 });
    try {
      await move({ x: from.x + 1, y: from.y + 1 });
      await move({ x: from.x + DRAG_START, y: from.y + 1 });
      const end = await to();
      for (let step = 1; step <= DRAG_STEPS; step++) {
        await move({
          x: from.x + ((end.x - from.x) * step) / DRAG_STEPS,
          y: from.y + ((end.y - from.y) * step) / DRAG_STEPS,
        });
      }
      await move(end);
    } finally {
      await this.mouse({ type: 'mouseReleased', ...at, button: 'left', buttons: 0, clickCount: 1 });
    }
  }

  async press(keys: KeyInput[]): Promise<void> {
    const events = keys.flatMap(({ key, modifiers }): Protocol.Input.DispatchKeyEventRequest[] => {
      const isShortcut = modifiers.some((modifier) => modifier !== 'Shift');
      const text = key === 'Enter' ? '\r' : key in KEY_CODES || isShortcut ? undefined : key;
      const command = !modifiers.includes('Alt') && isShortcut ? EDIT_COMMANDS[key] : undefined;
      return [
        ...modifiers.map((held, index) => ({
          type: 'rawKeyDown' as const,
          ...keyEvent(held, modifiers.slice(0, index + 1)),
        })),
        {
          type: text ? 'keyDown' : 'rawKeyDown',
          ...keyEvent(key, modifiers),
          text,
          commands: command ? [command] : [],
        },
        { type: 'keyUp', ...keyEvent(key, modifiers) },
        ...modifiers
          .map((held, index) => ({ type: 'keyUp' as const, ...keyEvent(held, modifiers.slice(0, index)) }))
          .reverse(),
      ];
    });
    await Promise.all(events.map((event) => this.session.send('Input.dispatchKeyEvent', event)));
  }

  async releaseKey(key: string): Promise<void> {
    await this.session.send('Input.dispatchKeyEvent', { type: 'keyUp', ...keyEvent(key, []) });
  }

  async insertText(text: string): Promise<void> {
    await this.session.send('Input.insertText', { text });
  }

  private mouse(event: Protocol.Input.DispatchMouseEventRequest): Promise<unknown> {
    return this.session.send('Input.dispatchMouseEvent', event);
  }
}
