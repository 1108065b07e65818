// What every way of filling a field has in common: keys, reading back, and saying what went wrong.
import { BrowserError } from '../../errors.js';
import { DocumentGone, type KeyInput } from '../driver.js';
import type { FieldState } from '../injected/act/field-state.js';
import type { Field } from '../injected/act/fields.js';
import type { PageScript } from '../injected/index.js';
import { parseChord } from '../keys.js';
import type { Located } from '../locate.js';
import { quote } from '../render.js';
import type { Turn } from '../turn.js';
import { hasSameWords, holdsTyped } from './read-back.js';

/** Longer text goes in at once, as a person would paste it. */
export const MAX_KEYED_LENGTH = 200;

/** How a field was filled. */
export interface Typed {
  /** What it holds now. Absent if the page removed it, or moved on, once it had all of the text. */
  value?: string;
  /** What the value is, if the page has not reshaped it. By default, the text. */
  expected?: string;
  note?: string;
  /** Enter has been pressed already. */
  isSubmitted?: boolean;
}

export const plainKey = (key: string): KeyInput => ({ key, modifiers: [] });
export const charactersOf = (text: string): string[] =>
  [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);

/** Asks the page, unless it has moved on. */
export async function ifStillThere<Value>(
  turn: Turn,
  frameId: string,
  ask: () => Promise<Value>,
): Promise<Value | undefined> {
  if (turn.watch?.hasLeft(frameId)) return undefined;
  return ask().catch((error) => (error instanceof DocumentGone ? undefined : Promise.reject(error)));
}

/** What the field holds; absent if the page has removed it or moved on. */
export function readField(turn: Turn, frameId: string, id: number): Promise<FieldState | undefined> {
  return ifStillThere(turn, frameId, () => turn.call(frameId, 'readField', id));
}

export class Typist {
  readonly id: number;
  /** A secret may not be given back, even in part or as the page has reshaped it. */
  readonly isSecret: boolean;

  constructor(
    readonly turn: Turn,
    readonly element: Located,
    readonly field: Field,
  ) {
    this.id = field.ids[0] as number;
    this.isSecret = field.password || turn.options.typeOnlyOn !== undefined;
  }

  call<Method extends keyof PageScript>(
    method: Method,
    ...args: Parameters<PageScript[Method]>
  ): Promise<Awaited<ReturnType<PageScript[Method]>>> {
    return this.turn.call(this.element.frameId, method, ...args);
  }

  ifStillThere<Value>(ask: () => Promise<Value>): Promise<Value | undefined> {
    return ifStillThere(this.turn, this.element.frameId, ask);
  }

  send<Value>(input: () => Promise<Value>): Promise<Value> {
    return this.turn.send(`Sent input to ${this.element.label}, and could not read it back yet.`, input);
  }

  /** Presses keys, lets the page answer them, and says whether the field still has the focus. */
  async press(...keys: string[]): Promise<boolean> {
    await this.send(() => this.turn.driver.press(keys.map(plainKey)));
    return this.afterKey();
  }

  /** One character of any script. What no single key gives, such as an emoji, is inserted. */
  async key(character: string): Promise<boolean> {
    if (character.length === 1 && character >= ' ') return this.press(character);
    await this.insert(character);
    return this.afterKey();
  }

  /** Older autocompletes wait for a key to come up. */
  async insert(text: string): Promise<void> {
    const { driver } = this.turn;
    await this.send(() =>
      Promise.all([driver.insertText(text), driver.releaseKey(/[ -~]$/.exec(text)?.[0] ?? 'Shift')]),
    );
  }

  /** Says whether the page took the text. The user's clipboard plays no part. */
  paste(text: string): Promise<boolean> {
    return this.send(() => this.turn.driver.call(this.element.frameId, 'paste', this.id, text));
  }

  /** Editors keep a selection of their own, which only the real chord updates. */
  async selectAll(): Promise<void> {
    await this.send(() => this.turn.driver.press([parseChord('ControlOrMeta+A', this.field.isMac)]));
    await this.call('nextFrame');
  }

  read(id = this.id): Promise<FieldState | undefined> {
    return readField(this.turn, this.element.frameId, id);
  }

  async settled(): Promise<FieldState | undefined> {
    await this.turn.settle();
    return this.read();
  }

  holds(text: string, value: string): boolean {
    const { password, isMultiline, notation } = this.field;
    return password ? value === text : isMultiline ? hasSameWords(text, value) : holdsTyped(text, value, notation);
  }

  shown(value: string): string {
    return this.isSecret ? 'something else' : quote(value);
  }

  /** `made` is what became of the text, and `now` what the field holds after any attempt to put it back. */
  refusal(made: string, now: string | undefined, advice: string): BrowserError {
    const isAsBefore = now === this.field.held;
    const result = made === now ? '' : ` It made ${this.shown(made)} of it.`;
    const held = this.isSecret && isAsBefore ? 'what it held' : this.shown(now ?? '');
    const holds = now === undefined ? 'is gone' : `holds ${held}${isAsBefore ? ', as before' : ''}`;
    return new BrowserError(
      'NOT_APPLIED',
      `${this.element.label} did not take the text: it ${holds}.${result} ${advice}`.trim(),
    );
  }

  private async afterKey(): Promise<boolean> {
    return (await this.ifStillThere(() => this.call('afterKey', this.id))) ?? false;
  }
}
