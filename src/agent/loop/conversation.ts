import { clip } from '../../text.js';
import type { Image, Message, Model } from '../model/model.js';
import { asPageData } from './page-data.js';
import { SYSTEM_PROMPT } from './prompt.js';

const CHARACTERS_PER_TOKEN = 3.5;
const PAGE_TOKENS = 4000;
const HISTORY_TOKENS = 16_000;
const MIN_HISTORY_TOKENS = 1000;
/** Room for the system prompt, the tools and the reply. */
const RESERVED_TOKENS = 2000;
const KEPT_CHARACTERS = 160;

interface Entry {
  message: Message;
  /** Text from the page. It follows the message's own, and is the part that goes when room is short. */
  page?: string;
}

/** What the model is sent. It only grows, which keeps its prefix cacheable, until it is cut back in one go. */
export class Conversation {
  private readonly entries: Entry[] = [];
  private historyTokens: number;
  private image?: Image;

  constructor(
    { contextTokens = Number.POSITIVE_INFINITY }: Model,
    private readonly hideSecrets: (text: string) => string,
  ) {
    this.historyTokens = Math.max(MIN_HISTORY_TOKENS, Math.min(HISTORY_TOKENS, contextTokens - RESERVED_TOKENS));
  }

  /** The budget for one view of a page. */
  get pageTokens(): number {
    return Math.min(PAGE_TOKENS, Math.floor(this.historyTokens / 2));
  }

  /** The most that one read of a page's text may give. */
  get readCharacters(): number {
    return Math.floor(this.pageTokens * CHARACTERS_PER_TOKEN);
  }

  add(message: Message, page?: string): void {
    const text = this.hideSecrets(message.text);
    this.entries.push({ message: { ...message, text }, page: page && this.hideSecrets(page) });
  }

  /** Attaches a screenshot to the next request only. */
  show(image: Image | undefined): void {
    this.image = image;
  }

  get isFull(): boolean {
    const size = ({ message, page = '' }: Entry): number => message.text.length + page.length;
    const older = this.entries.slice(0, Math.max(0, this.lastReply));
    const total = this.entries.reduce((sum, entry) => sum + size(entry), 0);
    const canDrop = older.some(({ page = '' }) => page.length > 2 * KEPT_CHARACTERS);
    return canDrop && total > this.historyTokens * CHARACTERS_PER_TOKEN;
  }

  /** Cuts each page text from before the last reply down to its first line, which says what happened. */
  dropOldPages(): void {
    for (const entry of this.entries.slice(0, Math.max(0, this.lastReply))) this.drop(entry);
  }

  /** Halves the budget and drops all page text, after the model refused a request as too long. */
  shrink(): boolean {
    if (this.historyTokens <= MIN_HISTORY_TOKENS) return false;
    this.historyTokens = Math.max(MIN_HISTORY_TOKENS, this.pageTokens);
    for (const entry of this.entries) this.drop(entry);
    return true;
  }

  toMessages(): Message[] {
    const limit = Math.floor(this.readCharacters * 1.5);
    const messages = this.entries.map(({ message, page }): Message => {
      const text = [message.text, page && asPageData(clip(page, limit))].filter(Boolean).join('\n');
      return { ...message, text };
    });
    if (this.image) messages.push({ role: 'user', text: 'The page now, with refs marked:', image: this.image });
    return [{ role: 'system', text: SYSTEM_PROMPT }, ...messages];
  }

  private get lastReply(): number {
    return this.entries.findLastIndex(({ message }) => message.role === 'assistant');
  }

  private drop(entry: Entry): void {
    if (!entry.page || entry.page.length <= 2 * KEPT_CHARACTERS) return;
    entry.page = `${entry.page.split('\n', 1)[0]?.slice(0, KEPT_CHARACTERS).toWellFormed()}\n(The rest was dropped.)`;
  }
}
