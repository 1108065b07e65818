// Trusted mouse and keyboard input. Events that belong together are sent without waiting in between.
import type { Protocol } from 'devtools-protocol';
import type { ClickInput, KeyInput, Modifier, PageDriver } from '../../page/driver.js';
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
type Sign = [plain: string, shifted: string, code: string, keyCode: number];
/** The sign keys of a US keyboard. */
const SIGNS: Sign[] = [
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
  ...[...')!@#$%^&*('].map((sign, digit): Sign => [`${digit}`, sign, `Digit${digit}`, 48 + digit]),
  ...[...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map((it): Sign => [it.toLowerCase(), it, `Key${it}`, it.charCodeAt(0)]),
];
const BUTTON_BITS = { left: 1, right: 2 };
const COPY = 1;

const bitsOf = (modifiers: Modifier[]): number =>
  modifiers.reduce((bits, modifier) => bits | MODIFIER_BITS[modifier], 0);

function keyEvent(key: string, held: Modifier[]): Omit<Protocol.Input.DispatchKeyEventRequest, 'type'> {
  const namedCode = key in MODIFIER_BITS ? `${key}Left` : key in KEY_CODES ? key : '';
  const sign = SIGNS.find(([low, high]) => key === low || key === high);
  const [plain, , code, keyCode] = sign ?? [key, key, namedCode, KEY_CODES[key] ?? 0];
  return { key, code, windowsVirtualKeyCode: keyCode, modifiers: bitsOf(plain === key ? held : [...held, 'Shift']) };
}

/** The mouse and keyboard half of a `PageDriver`. */
export class Input {
  private at: Point = { x: 0, y: 0 };
  private button: ClickInput['button'] | undefined;
  private modifiers: Modifier[] = [];

  constructor(protected readonly session: Session) {}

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
        this.mouse({ type: 'mousePressed', ...common, button, buttons: BUTTON_BITS[button], clickCount }),
        this.mouse({ type: 'mouseReleased', ...common, button, buttons: 0, clickCount }),
      );
    }
    await Promise.all(sent);
  }

  async holdButton(button: ClickInput['button'], isDown: boolean): Promise<void> {
    this.button = isDown ? button : undefined;
    await this.mouse({ type: isDown ? 'mousePressed' : 'mouseReleased', ...this.at, button, clickCount: 1 });
  }

  async holdKey(key: string, isDown: boolean): Promise<void> {
    const others = this.modifiers.filter((held) => held !== key);
    this.modifiers = isDown && key in MODIFIER_BITS ? [...others, key as Modifier] : others;
    const event = keyEvent(key === 'Space' ? ' ' : key, this.modifiers);
    await this.session.send('Input.dispatchKeyEvent', { type: isDown ? 'rawKeyDown' : 'keyUp', ...event });
  }

  async dragFiles(...[type, point, files]: Parameters<PageDriver['dragFiles']>): Promise<void> {
    await this.session.send('Input.dispatchDragEvent', {
      type,
      ...point,
      data: { items: [], files, dragOperationsMask: COPY },
    });
  }

  async press(keys: KeyInput[]): Promise<void> {
    const events = keys.flatMap(({ key, modifiers }): Protocol.Input.DispatchKeyEventRequest[] => {
      const isShortcut = modifiers.some((modifier) => modifier !== 'Shift');
      const text = key === 'Enter' ? '\r' : key in KEY_CODES || isShortcut ? undefined : key;
      const command = !modifiers.includes('Alt') && isShortcut ? EDIT_COMMANDS[key] : undefined;
      const event = keyEvent(key, modifiers);
      const downs = modifiers.map((held, index) => keyEvent(held, modifiers.slice(0, index + 1)));
      const ups = modifiers.map((held, index) => keyEvent(held, modifiers.slice(0, index))).reverse();
      return [
        ...downs.map((down) => ({ type: 'rawKeyDown' as const, ...down })),
        { type: text ? 'keyDown' : 'rawKeyDown', ...event, text, commands: command ? [command] : [] },
        ...[event, ...ups].map((up) => ({ type: 'keyUp' as const, ...up })),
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
    const { button, modifiers } = this;
    this.at = { x: event.x, y: event.y };
    const held = { button, buttons: button ? BUTTON_BITS[button] : 0, modifiers: bitsOf(modifiers) };
    return this.session.send('Input.dispatchMouseEvent', { ...held, ...event });
  }
}
