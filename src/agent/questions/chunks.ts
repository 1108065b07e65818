// Puts one question to each part of a long page, several at a time.

import pLimit from 'p-limit';
import { BrowserError } from '../../errors.js';
import { option } from '../../options.js';
import { estimateTokens } from '../../page/render.js';
import type { ViewLine } from '../../page/results.js';
import { elementsOf, textOf } from '../../page/view-lines.js';
import { asPageData } from '../loop/page-data.js';
import { TooMuch } from './ask.js';
import { piecesOf } from './page-text.js';

export const CHUNK_TOKENS = 4000;
const MAX_CHUNKS = 250;
const CONCURRENT_CALLS = 8;
/** A record that begins in a chunk may end after it, and one that ends in it must be seen to begin before. */
const TOKENS_BEFORE = 200;
const TOKENS_AFTER = 500;
const TOKENS_PER_LINE_NUMBER = 3;
/** A table goes on across this many lines that have no cells. */
const MAX_TABLE_GAP = 4;

/** Lines `from` up to `to` of a sheet, counted from 0. */
export interface Range {
  from: number;
  to: number;
}

/** A page's lines, numbered so that an answer can say where it comes from. */
export class Sheet {
  readonly lines: ViewLine[] = [];
  private readonly costs: number[];
  /** For each line, the earlier ones that say what it is: its heading, and the head of its table or pane. */
  private readonly captions: number[][] = [];
  private readonly starts: number[] = [];

  constructor(
    private readonly header: string,
    lines: ViewLine[],
  ) {
    let [heading, table, pane]: [number[], number[], number[]] = [[], [], []];
    let lastRow = Number.NEGATIVE_INFINITY;
    lines.forEach((line, index) => {
      const at = this.lines.length;
      if (line.kind === 'heading') [heading, lastRow] = [[at, at + 1, at + 2], Number.NEGATIVE_INFINITY];
      if (elementsOf([line])[0]?.more) pane = [at - 1, at, at + 1];
      if (index - lastRow > MAX_TABLE_GAP) table = [];
      if (line.kind === 'row') [table, lastRow] = [table.length > 0 ? table : [at - 1, at, at + 1], index];
      this.starts.push(at);
      for (const piece of piecesOf(line)) {
        this.lines.push(piece);
        this.captions.push([...heading, ...pane, ...table, at]);
      }
    });
    this.costs = this.lines.map((line) => estimateTokens(textOf(line)) + TOKENS_PER_LINE_NUMBER);
  }

  /** Ranges of about equal size that cover the given lines of the page. */
  chunks(part: Range = { from: 0, to: this.starts.length }): Range[] {
    const [from = 0, to = 0] = [part.from, part.to].map((line) => this.starts[line] ?? this.lines.length);
    const total = this.costs.slice(from, to).reduce((sum, cost) => sum + cost, 0);
    const count = Math.ceil(total / CHUNK_TOKENS);
    if (count > MAX_CHUNKS) {
      const limit = (MAX_CHUNKS * CHUNK_TOKENS).toLocaleString('en');
      throw new BrowserError(
        'FAILED',
        `The page is over the limit of ${limit} tokens. Pick a part with ${option('scope')}.`,
      );
    }
    const ranges: Range[] = [];
    for (let start = from; start < to; start = ranges.at(-1)?.to ?? to) {
      ranges.push({ from: start, to: Math.min(to, Math.max(start + 1, this.reach(start, 1, total / count + 50))) });
    }
    return ranges;
  }

  /** The range with its captions and the lines around it. */
  show({ from, to }: Range): string {
    const first = this.reach(from - 1, -1, TOKENS_BEFORE) + 1;
    const numbered = (index: number): string => `${index + 1}: ${textOf(this.lines[index] as ViewLine)}`;
    const captions = [...new Set(this.captions[from])].filter((index) => index >= 0 && index < first);
    const end = this.reach(to, 1, TOKENS_AFTER);
    const body = Array.from({ length: end - first }, (_, offset) => numbered(first + offset));
    const above = first > 0 ? [...captions.sort((a, b) => a - b).map(numbered), '…'] : [];
    const page = asPageData([this.header, ...above, ...body].join('\n'));
    if (to - from === this.lines.length) return page;
    return `Answer only for what begins on lines ${from + 1} to ${to} of ${this.lines.length}. The other lines are context.\n${page}`;
  }

  /** The first line, going from `start`, that no longer fits. */
  private reach(start: number, step: 1 | -1, tokens: number): number {
    let index = start;
    for (let left = tokens - (this.costs[index] ?? Number.NaN); left >= 0; left -= this.costs[index] ?? Number.NaN) {
      index += step;
    }
    return index;
  }
}

/** The answers in page order. A range that is too much for the model is asked about in halves. */
export async function askEach<Answer>(ranges: Range[], askAbout: (range: Range) => Promise<Answer>): Promise<Answer[]> {
  const limit = pLimit(CONCURRENT_CALLS);
  const answer = async ({ from, to }: Range): Promise<Answer[]> => {
    try {
      return [await limit(() => askAbout({ from, to }))];
    } catch (error) {
      if (!(error instanceof TooMuch) || to - from < 2) throw error;
      const middle = (from + to) >> 1;
      // The halves take turns, so that a model which can finish no reply is found out in a few calls.
      return [...(await answer({ from, to: middle })), ...(await answer({ from: middle, to }))];
    }
  };
  return (await Promise.all(ranges.map(answer))).flat();
}
