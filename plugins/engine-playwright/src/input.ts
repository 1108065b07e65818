import type { Page } from 'playwright';
import { isDocumentGone } from './failures.js';
import * as firefox from './firefox.js';
import type { ClickInput, KeyInput, Point } from './types.js';

/** Playwright has key events only for a US keyboard. */
const isOnKeyboard = (key: string): boolean => /^[\x20-\x7e]+$/.test(key);

/** The mouse and keyboard half of a `PageDriver`. */
export abstract class PageInput {
  constructor(
    protected readonly page: Page,
    private readonly isBidi: boolean,
  ) {}

  protected abstract translate(error: unknown): Error;

  hover = ({ x, y }: Point): Promise<void> => this.send(this.page.mouse.move(x, y));
  releaseKey = (key: string): Promise<void> => this.send(this.release(key));
  insertText = (text: string): Promise<void> => this.send(this.insert(text));

  async wheel(point: Point, by: Point): Promise<void> {
    await this.hover(point);
    await this.send(this.page.mouse.wheel(by.x, by.y));
  }

  click({ x, y, button, count, modifiers }: ClickInput): Promise<void> {
    const click = (): Promise<void> =>
      this.isBidi && count === 2
        ? firefox.doubleClick(this.page, { x, y }, button)
        : this.page.mouse.click(x, y, { button, clickCount: count });
    return this.send(this.holding(modifiers, click));
  }

  holdButton(button: ClickInput['button'], isDown: boolean): Promise<void> {
    return this.send(this.page.mouse[isDown ? 'down' : 'up']({ button }));
  }

  holdKey(key: string, isDown: boolean): Promise<void> {
    return this.send(this.page.keyboard[isDown ? 'down' : 'up'](key));
  }

  press(keys: KeyInput[]): Promise<void> {
    const type = (key: string): Promise<void> =>
      isOnKeyboard(key) ? this.page.keyboard.press(key) : this.insert(key).then(() => this.release(key));
    return this.send(Array.fromAsync(keys, ({ key, modifiers }) => this.holding(modifiers, () => type(key))));
  }

  /** Playwright reports an error for input that closes its page or replaces its document, although that input arrived. */
  private async send(sending: Promise<unknown>): Promise<void> {
    await sending.catch((error) => {
      if (!this.page.isClosed() && !isDocumentGone(error)) throw this.translate(error);
    });
  }

  private release(key: string): Promise<void> {
    // Firefox sends nothing for the release of a key that is not down.
    if (this.isBidi) return this.page.keyboard.press('Shift');
    return this.page.keyboard.up(isOnKeyboard(key) ? key : 'Shift');
  }

  private insert(text: string): Promise<void> {
    return this.isBidi ? firefox.insertText(this.page.mainFrame(), text) : this.page.keyboard.insertText(text);
  }

  private async holding(modifiers: KeyInput['modifiers'], act: () => Promise<void>): Promise<void> {
    for (const modifier of modifiers) await this.page.keyboard.down(modifier);
    try {
      await act();
    } finally {
      for (const modifier of modifiers) await this.page.keyboard.up(modifier);
    }
  }
}
