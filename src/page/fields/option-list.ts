// Opens, filters and scrolls a custom dropdown until an option is there.

import { completeMove } from '../actions/scroll.js';
import type { OptionSearch } from '../injected/act/options.js';
import type { Located } from '../locate.js';
import type { Turn } from '../turn.js';
import { clickFound } from './click.js';
import { plainKey } from './typist.js';

const MAX_SCREENS = 500;
/** A list whose filter found nothing is read only this far, mostly to say what it offers. */
const MAX_SCREENS_AFTER_FILTER = 30;
/** Kept back from the search, to close the list and answer. */
const TIDYING_MS = 3000;

export class OptionList {
  /** Every label that the list has shown. */
  readonly seen = new Set<string>();
  isSeenWhole = true;
  private view!: OptionSearch;
  /** The filter field, with what it held at first. */
  private filter: OptionSearch['filter'];
  private readonly opened: string;

  constructor(
    private readonly turn: Turn,
    private readonly element: Located,
    private readonly wanted: string,
  ) {
    this.opened = `Opened ${element.label}, and picked no option yet.`;
  }

  /** The dropdown holds the option already, whether or not its list has it. */
  get isHeld(): boolean {
    return this.view.isHeld;
  }

  /** The options that match. */
  async search(): Promise<OptionSearch['found']> {
    const { turn, element, wanted } = this;
    if (!(await this.look()) && this.view.available.length === 0 && !this.view.isHeld) {
      await clickFound(turn, element, element.id, this.opened);
      await turn.settle();
      await this.look();
    }
    if (!this.view.isOpen && this.view.found.length === 0 && !this.view.isHeld && this.view.filter?.value) {
      // Some autocompletes open only on a key.
      await turn.send(this.opened, () => turn.driver.press([plainKey('ArrowDown')]));
      await turn.settle();
      await this.look();
    }
    this.filter = this.view.filter;
    if (this.view.found.length > 0 || this.view.isHeld) return this.view.found;
    if (this.filter) await this.fill(wanted);
    if (!(await this.scan(MAX_SCREENS)) && this.filter) {
      // A filter may go by values that are not shown, and what it hides is on offer too.
      await this.fill(this.filter.value);
      await this.scan(MAX_SCREENS_AFTER_FILTER);
      // Text that was there may filter the list as well, but to empty the field would drop its choice.
      if (this.filter.value) this.isSeenWhole = false;
    }
    return this.view.found;
  }

  /** Leaves the dropdown as it was found. */
  async putAway(): Promise<void> {
    const { turn, element, filter } = this;
    const restoreText = async (): Promise<boolean> => {
      await this.look();
      const differs = filter && this.view.filter?.id === filter.id && this.view.filter.value !== filter.value;
      if (differs) await this.fill(filter.value);
      return Boolean(differs);
    };
    await restoreText();
    // With no list open, Escape would close the dialog that the dropdown is in.
    if (this.view.isOpen) await turn.send(this.opened, () => turn.driver.press([plainKey('Escape')]));
    await turn.settle();
    // Escape also empties a search field. Its text opens the list again, which leaving the field then closes.
    if (filter?.value && (await restoreText())) {
      await turn.call(element.frameId, 'dropFocus');
      await turn.settle();
    }
  }

  /** Says whether the option is there. */
  private async look(): Promise<boolean> {
    this.view = await this.turn.call(this.element.frameId, 'searchOptions', this.wanted);
    for (const label of this.view.available) this.seen.add(label);
    return this.view.found.length > 0;
  }

  private async fill(text: string): Promise<void> {
    const { turn, element, opened } = this;
    await turn.call(element.frameId, 'selectContent', this.filter?.id ?? element.id);
    // Lists that filter on a key's release need a real key at the end.
    const last = /[^\p{Cs}\p{M}\p{Cc}\u{10000}-\u{10ffff}]$/u.exec(text)?.[0] ?? '';
    if (text !== last) await turn.send(opened, () => turn.driver.insertText(text.slice(0, text.length - last.length)));
    // In an empty field, Backspace would take out the last choice.
    if (last || (!text && this.view.filter?.value))
      await turn.send(opened, () => turn.driver.press([plainKey(last || 'Backspace')]));
    await turn.settle();
    await this.look();
  }

  private async scroll(direction: 'top' | 'down'): Promise<boolean> {
    const { turn } = this;
    const { frameId } = this.element;
    const move = await turn.call(frameId, 'scrollOptions', direction);
    const moved = await completeMove(turn, frameId, direction, move);
    if (moved > 0 && 'moved' in move) await turn.settle(true);
    await this.look();
    return moved > 0;
  }

  /** Goes through the list from its top, and says whether the option came into view. */
  private async scan(screens: number): Promise<boolean> {
    const goesOn = (side: 'above' | 'below'): boolean =>
      this.view.found.length === 0 && this.view.more[side] && this.turn.deadline.leftMs > TIDYING_MS;
    while (goesOn('above') && (await this.scroll('top')));
    const beganAtTop = !this.view.more.above;
    for (let screen = 0; screen < screens && goesOn('below') && (await this.scroll('down')); screen++);
    this.isSeenWhole = beganAtTop && !this.view.more.below && this.seen.size >= this.view.declaredCount;
    return this.view.found.length > 0;
  }
}
