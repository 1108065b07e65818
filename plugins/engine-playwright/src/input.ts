import type { Frame, Page } from 'playwright';
import type { ClickInput, KeyInput, Modifier, Point } from 'praisonai-browser/plugin';

/** Past the distance at which browsers and drag libraries decide that a press has become a drag. */
const DRAG_THRESHOLD = 12;
const DRAG_STEPS = 5;
/** Playwright has key events only for a US keyboard. */
const isOnKeyboard = (key: string): boolean => /^[\x20-\x7e]+$/.test(key);

export class PageInput {
  constructor(
    private readonly page: Page,
    /** Over WebDriver BiDi, Playwright inserts text by assigning `value`, which React and others never notice. */
    private readonly isBidi: boolean,
  ) {}

  click({ x, y, button, count, modifiers }: ClickInput): Promise<void> {
    return this.holding(modifiers, () => this.page.mouse.click(x, y, { button, clickCount: count }));
  }

  async drag(from: Point, to: () => Promise<Point>): Promise<void> {
    const { mouse } = this.page;
    await mouse.move(from.x, from.y);
    await mouse.down();
    try {
      await mouse.move(from.x + (from.x > DRAG_THRESHOLD ? -DRAG_THRESHOLD : DRAG_THRESHOLD), from.y, { steps: 2 });
      const { x, y } = await to();
      await mouse.move(x, y, { steps: DRAG_STEPS });
      // A drop is allowed only after a dragover, which takes a second move on the same spot.
      await mouse.move(x, y);
    } finally {
      await mouse.up();
    }
  }

  async press(keys: KeyInput[]): Promise<void> {
    for (const { key, modifiers } of keys) {
      await this.holding(modifiers, () => (isOnKeyboard(key) ? this.page.keyboard.press(key) : this.insertText(key)));
    }
  }

  releaseKey(key: string): Promise<void> {
    return this.page.keyboard.up(isOnKeyboard(key) ? key : 'Shift');
  }

  async insertText(text: string): Promise<void> {
    if (!this.isBidi) return this.page.keyboard.insertText(text);
    const frame = await focusedFrame(this.page.mainFrame());
    await frame.evaluate((inserted) => __praisonaiCompanion.insertText(inserted), text);
  }

  private async holding(modifiers: Modifier[], act: () => Promise<void>): Promise<void> {
    for (const modifier of modifiers) await this.page.keyboard.down(modifier);
    try {
      await act();
    } finally {
      for (const modifier of modifiers) await this.page.keyboard.up(modifier);
    }
  }
}

async function focusedFrame(frame: Frame): Promise<Frame> {
  if (frame.childFrames().length === 0) return frame;
  const focused = await frame.evaluateHandle(() => __praisonaiCompanion.focused());
  const child = await focused.asElement()?.contentFrame();
  await focused.dispose();
  return child ? focusedFrame(child) : frame;
}
