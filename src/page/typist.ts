// Gets text into a field in the way that the field needs.
import { DocumentGone, type KeyInput } from './driver.js';
import type { Field, FieldState } from './injected/act/fields.js';
import { parseChord } from './keys.js';
import type { Located } from './locate.js';
import { holdsTyped } from './read-back.js';
import type { Turn } from './turn.js';

/** Longer text goes in at once, as a person would paste it. */
const MAX_KEYED_LENGTH = 200;
/** How long a page gets, between keys, to move the caret or the focus. */
const BETWEEN_KEYS_MS = 30;
const MAX_SLIDER_STEPS = 1000;

export const plainKey = (key: string): KeyInput => ({ key, modifiers: [] });
const charactersOf = (text: string): string[] => [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);

/** What the field holds; absent if the page has removed it or moved on. */
export async function readField(turn: Turn, frameId: string, id: number): Promise<FieldState | undefined> {
  if (turn.watch?.hasLeft(frameId)) return undefined;
  return turn
    .call(frameId, 'readField', id)
    .catch((error) => (error instanceof DocumentGone ? undefined : Promise.reject(error)));
}

export class Typist {
  private readonly id: number;
  private readonly frameId: string;

  constructor(
    private readonly turn: Turn,
    private readonly element: Located,
    private readonly field: Field,
    private readonly text: string,
  ) {
    this.id = field.ids[0] as number;
    this.frameId = element.frameId;
  }

  /** Enters the text, and gives what the field holds once the page has rendered. */
  async enter(): Promise<FieldState | undefined> {
    const { turn, field, text } = this;
    const mayBeKeyed = text !== '' && text.length <= MAX_KEYED_LENGTH;
    if (field.kind === 'picker') await this.send(() => turn.driver.call(this.frameId, 'setValue', this.id, text));
    else if (field.kind === 'slider') await this.slide();
    else if (field.kind === 'boxes') await this.fillBoxes();
    else if (field.hearsKeys && field.kind === 'text' && mayBeKeyed) await this.typeKeys();
    else {
      await this.insert();
      const state = await this.settled();
      if (!state || this.isTaken(state) || !mayBeKeyed || state.hasPassedFocus) return state;
      // The page turned the inserted text down, so it wants keys.
      await this.typeKeys();
    }
    return this.settled();
  }

  isTaken({ value, number }: FieldState): boolean {
    const { field, text } = this;
    if (field.kind === 'slider') return number === Number(text);
    // The browser drops seconds that are zero.
    if (field.kind === 'picker')
      return holdsTyped(text.replace(' ', 'T'), value) || (value !== '' && text === `${value}:00`);
    return field.password ? value === text : holdsTyped(text, value);
  }

  private send(input: () => Promise<unknown>): Promise<unknown> {
    return this.turn.send(
      `Sent the text to ${this.element.label}; the page moved on before it could be read back.`,
      input,
    );
  }

  private async sendKey(key: string): Promise<void> {
    const { driver } = this.turn;
    await this.send(() => (/^[ -~]+$/.test(key) ? driver.press([plainKey(key)]) : driver.insertText(key)));
    await this.turn.call(this.frameId, 'breathe', BETWEEN_KEYS_MS);
  }

  private async settled(): Promise<FieldState | undefined> {
    await this.turn.settle();
    const states = await Promise.all(this.field.ids.map((id) => readField(this.turn, this.frameId, id)));
    const [first] = states;
    return first && { ...first, value: states.map((state) => state?.value).join('') };
  }

  /** Editors keep a selection of their own, which only the real chord updates. */
  private async selectAll(): Promise<void> {
    const { turn, frameId } = this;
    await turn.call(frameId, 'selectContent', this.id);
    if (this.field.kind !== 'rich') return;
    const chord = parseChord('ControlOrMeta+A', await turn.call(frameId, 'isMac'));
    await this.send(() => turn.driver.press([chord]));
    await turn.call(frameId, 'nextFrame');
  }

  private async insert(): Promise<void> {
    const { turn, text } = this;
    if (text === '') return this.clear();
    if (this.field.kind === 'rich') await this.selectAll();
    // Older autocompletes wait for a key to come up.
    await this.send(() =>
      Promise.all([turn.driver.insertText(text), turn.driver.releaseKey(/[ -~]$/.exec(text)?.[0] ?? 'Shift')]),
    );
  }

  private async clear(): Promise<void> {
    let before: string | undefined;
    // A mask that keeps its own copy of the value may ignore the selection, and delete one character for each key.
    for (let round = 0; round < MAX_KEYED_LENGTH; round++) {
      const value = (await readField(this.turn, this.frameId, this.id))?.value;
      if (!value || value === before) return;
      before = value;
      await this.selectAll();
      await this.sendKey('Backspace');
    }
  }

  private async typeKeys(): Promise<void> {
    await this.clear();
    await this.selectAll();
    for (const character of charactersOf(this.text)) await this.sendKey(character);
  }

  private async fillBoxes(): Promise<void> {
    for (const [index, character] of charactersOf(this.text).entries()) {
      await this.turn.call(this.frameId, 'selectContent', this.field.ids[index] as number);
      await this.sendKey(character);
    }
  }

  private async slide(): Promise<void> {
    const wanted = Number(this.text);
    const valueNow = async (): Promise<number> => (await readField(this.turn, this.frameId, this.id))?.number ?? wanted;
    const [more, less] = this.element.role === 'slider' ? ['ArrowRight', 'ArrowLeft'] : ['ArrowUp', 'ArrowDown'];
    let value = await valueNow();
    const way = Math.sign(wanted - value);
    let [key, opposite] = way > 0 ? [more, less] : [less, more];
    for (let step = 0; step < MAX_SLIDER_STEPS && way !== 0 && Math.sign(wanted - value) === way; step++) {
      await this.sendKey(key);
      const before = value;
      value = await valueNow();
      if (Math.sign(value - before) === way) continue;
      if (step > 0) return;
      // A slider that runs from right to left has its keys the other way round.
      [key, opposite] = [opposite, key];
    }
  }
}
