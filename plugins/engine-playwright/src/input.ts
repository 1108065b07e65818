import type { Page } from 'playwright';
import * as firefox from './firefox.js';
import type { ClickInput, KeyInput } from './types.js';

/** Playwright has key events only for a US keyboard. */
const isOnKeyboard = (key: string): boolean => /^[\x20-\x7e]+$/.test(key);

export class PageInput {
  constructor(
    private readonly page: Page,
    private readonly isBidi: boolean,
  ) {}

  click({ x, y, button, count, modifiers }: ClickInput): Promise<void> {
    return this.holding(modifiers, () =>
      this.isBidi && count === 2
        ? firefox.doubleClick(this.page, { x, y }, button)
        : this.page.mouse.click(x, y, { button, clickCount: count }),
    );
  }

  async press(keys: KeyInput[]): Promise<void> {
    for (const { key, modifiers } of keys) {
      await this.holding(modifiers, () =>
        isOnKeyboard(key) ? this.page.keyboard.press(key) : this.insertText(key).then(() => this.releaseKey(key)),
      );
    }
  }

  releaseKey(key: string): Promise<void> {
    // Firefox sends nothing for the release of a key that is not down.
    if (this.isBidi) return this.page.keyboard.press('Shift');
    return this.page.keyboard.up(isOnKeyboard(key) ? key : 'Shift');
  }

  insertText(text: string): Promise<void> {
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
