import type { ViewLine } from '../../page/results.js';
import { shorten } from '../../text.js';
import type { Image, Message, Model } from '../model/model.js';
import { asPageData } from './page-data.js';
import { cutTo, type Line, shareRoom, toLines, withoutRepeats } from './page-text.js';

const CHARACTERS_PER_TOKEN = 3.5;
const PAGE_TOKENS = 4000;
const HISTORY_TOKENS = 16_000;
const MIN_HISTORY_TOKENS = 1000;
/** Room for the system prompt, the tools and the reply. */
const RESERVED_TOKENS = 2200;
/**
 * A short run ends too soon for a provider's cache to make up for resending the pages that
 * it has left, so for this many replies they are cut down at once. After that the prefix stays as it is, for the cache.
 */
const EARLY_REPLIES = 4;
const LEFT_PAGE_CHARACTERS = 1000;
const LOG_LINE_CHARACTERS = 120;

/** Text from the page. It follows a message's own text, and is the part that goes when room is short. */
export interface PageText {
  text: string;
  /** The lines of the view in it, as data. */
  lines?: ViewLine[];
  /** `new` is the view of another page, which outdates each `view` and `new` before it. Other text stays of use. */
  kind?: 'new' | 'view';
}

interface Entry {
  message: Message;
  kind?: PageText['kind'];
  lines?: Line[];
  /** What the model knew before this page. */
  recalled?: string;
  /** What is sent of `lines`. */
  shown?: string;
  /** The loop's own words after that. */
  footer?: string;
}

export interface ConversationSetup {
  model: Model;
  system: string;
  hideSecrets(text: string): string;
  /** What must outlast the replies in which it was said. */
  recall(): string;
}

const isView = ({ kind }: Entry): boolean => kind === 'new' || kind === 'view';

/** What the model is sent. It grows at its end, which keeps its prefix cacheable, until it is folded up in one go. */
export class Conversation {
  private readonly entries: Entry[] = [];
  /** A line for each call that has been folded away. */
  private readonly log: string[] = [];
  private historyTokens: number;
  private replies = 0;
  private picture?: Message;

  constructor(private readonly setup: ConversationSetup) {
    const room = (setup.model.contextTokens ?? Number.POSITIVE_INFINITY) - RESERVED_TOKENS;
    this.historyTokens = Math.max(MIN_HISTORY_TOKENS, Math.min(HISTORY_TOKENS, room));
  }

  /** The budget for one view of a page. */
  get pageTokens(): number {
    return Math.min(PAGE_TOKENS, Math.floor(this.historyTokens / 2));
  }

  /** The most that one read of a page's text may give. */
  get readCharacters(): number {
    return Math.floor(this.pageTokens * CHARACTERS_PER_TOKEN);
  }

  begin(task: string, page: PageText, footer: string): void {
    this.add({ role: 'user', text: task }, page);
    Object.assign(this.entries[0] as Entry, { recalled: this.setup.hideSecrets(this.setup.recall()), footer });
  }

  add(message: Message, page?: PageText): void {
    const { hideSecrets } = this.setup;
    const text = page?.text && hideSecrets(page.text);
    this.entries.push({
      message: { ...message, text: hideSecrets(message.text) },
      ...(text && { kind: page.kind, lines: toLines(text, page.lines), shown: cutTo(this.readCharacters * 1.5, text) }),
    });
  }

  /** Attaches a screenshot to the end of each request, until this is called again. */
  show(image: Image | undefined, caption: string): void {
    this.picture = image && { role: 'user', text: caption, image };
  }

  /** Fits the results of the last reply in. Gives true if no view of the current page is left, so that one must follow. */
  endTurn(footer: string): boolean {
    const [older, results] = [this.entries.slice(0, this.lastReply), this.entries.slice(this.lastReply + 1)];
    (this.entries.at(-1) as Entry).footer = footer;
    const newest = results.findLast(({ kind }) => kind === 'new');
    const isEarly = ++this.replies <= EARLY_REPLIES;
    if (isEarly && newest) for (const entry of older.filter(isView)) this.cutDown(entry, newest);
    this.fit(results, isEarly ? undefined : older.findLast(({ kind }) => kind === 'new'));

    const size = ({ message, shown = '' }: Entry): number =>
      message.text.length + shown.length + JSON.stringify('calls' in message ? message.calls : '').length;
    if (this.entries.reduce((sum, entry) => sum + size(entry), 0) <= this.historyTokens * CHARACTERS_PER_TOKEN)
      return false;
    this.fold(this.lastReply);
    this.fit(results, undefined);
    return !newest;
  }

  /** Halves the budget and folds everything, after the model refused a request as too long. */
  shrink(): boolean {
    if (this.historyTokens <= MIN_HISTORY_TOKENS) return false;
    this.historyTokens = Math.max(MIN_HISTORY_TOKENS, this.pageTokens);
    this.fold(this.entries.length);
    return true;
  }

  toMessages(): Message[] {
    const messages = this.entries.map(({ message, recalled, shown, footer }): Message => {
      const untrusted = [recalled, shown].map((text) => text && asPageData(text));
      return { ...message, text: [message.text, ...untrusted, footer].filter(Boolean).join('\n') };
    });
    return [{ role: 'system', text: this.setup.system }, ...messages, ...(this.picture ? [this.picture] : [])];
  }

  private get lastReply(): number {
    return this.entries.findLastIndex(({ message }) => message.role === 'assistant');
  }

  /** A page that has been left keeps the start of its words. */
  private cutDown(entry: Entry, current: Entry): void {
    entry.kind = undefined;
    if (!entry.lines || (entry.shown?.length ?? 0) <= LEFT_PAGE_CHARACTERS) return;
    entry.shown = cutTo(
      LEFT_PAGE_CHARACTERS,
      withoutRepeats(entry.lines, 'words', current.lines ?? [], 'the next page'),
    );
  }

  /** Holds one reply's results to one budget. The view of the page that it ended on is served first. */
  private fit(results: Entry[], pageBefore: Entry | undefined): void {
    const withPage = results.filter(({ lines }) => lines);
    const newest = withPage.findLast(({ kind }) => kind === 'new');
    let before = pageBefore;
    for (const entry of withPage) {
      const isLeft = isView(entry) && newest && withPage.indexOf(entry) < withPage.indexOf(newest);
      // The model acts on the newest page, so that may lean only on a view that was sent whole.
      const mayLean = entry.kind === 'new' && (isLeft || before === pageBefore);
      const other = (mayLean && before?.lines) || [];
      entry.shown = withoutRepeats(entry.lines ?? [], isLeft ? 'words' : 'text', other, 'the page before');
      if (entry.kind === 'new') before = entry;
    }
    const first = newest ?? withPage.at(-1);
    if (!first) return;
    first.shown = cutTo(this.readCharacters * 1.5, first.shown ?? '');
    const others = withPage.filter((entry) => entry !== first);
    const texts = others.map(({ shown = '' }) => shown);
    for (const [index, text] of shareRoom(this.readCharacters * 2 - first.shown.length, texts).entries())
      (others[index] as Entry).shown = text;
  }

  /** Replaces the entries before `end`, apart from the task, with the notes and a line for each call. */
  private fold(end: number): void {
    const folded = this.entries.splice(1, Math.max(0, end - 1));
    const resultOf = (id: string): string => {
      const result = folded.find(({ message }) => message.role === 'tool' && message.callId === id);
      return [result?.message.text, result?.lines?.[0]?.words].filter(Boolean).join(' ');
    };
    const brief = (text: string): string => shorten(text.replace(/\s+/g, ' '), LOG_LINE_CHARACTERS);
    for (const { message } of folded) {
      if (message.role !== 'assistant') continue;
      if (message.text) this.log.push(`You said: ${shorten(message.text, 3 * LOG_LINE_CHARACTERS)}`);
      for (const { id, name, arguments: text } of message.calls ?? [])
        this.log.push(`${name} ${name === 'note' || name === 'rows' ? '' : brief(text)} → ${brief(resultOf(id))}`);
    }
    while (this.log.join('\n').length > this.readCharacters / 3) this.log.shift();
    const calls = this.log.length > 0 && `Your latest calls (older pages were dropped):\n${this.log.join('\n')}`;
    const recalled = this.setup.hideSecrets([this.setup.recall(), calls].filter(Boolean).join('\n'));
    this.entries[0] = { message: (this.entries[0] as Entry).message, recalled };
  }
}
