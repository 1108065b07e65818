// What a run has found so far. It outlasts the conversation, and is what a run that meets a limit returns.
import { refuseInput } from '../../errors.js';
import { clip, counted } from '../../text.js';
import type { DataShape } from './data-shape.js';

const MAX_NOTE_CHARACTERS = 12_000;

/** Where rows go as they are found. */
export interface RowSink {
  /** The rows that it held before this run. */
  readonly rows: readonly unknown[];
  /** The page on which the last of those were found. */
  readonly url?: string;
  /** Once this returns, the rows survive a kill. */
  append(rows: unknown[], url: string): void | Promise<void>;
}

export class Findings {
  readonly notes: string[];
  /** All of them, an earlier run's included. */
  readonly rows: unknown[];
  /** How far a `repeat` has come that has not finished. */
  unfinished?: string;
  private readonly copies = new Map<string, number>();
  /** How many of the notes are from earlier runs. These give way when room is short. */
  private inherited: number;
  private rowsUrl?: string;

  constructor(
    readonly shape: DataShape | undefined,
    readonly sink?: RowSink,
    earlier: { notes?: readonly string[]; rows?: readonly unknown[] } = {},
  ) {
    this.notes = [...(earlier.notes ?? [])];
    this.inherited = this.notes.length;
    this.rows = this.unknownAmong(sink?.rows ?? earlier.rows ?? []);
    this.rowsUrl = sink?.url;
  }

  note(text: string): void {
    if (this.notes.includes(text)) return;
    const fits = (notes: string[]): boolean => notes.join('\n').length + text.length <= MAX_NOTE_CHARACTERS;
    if (!fits(this.notes.slice(this.inherited)))
      refuseInput(`Not kept: notes hold ${MAX_NOTE_CHARACTERS} characters in all. Note only what the answer needs.`);
    for (; !fits(this.notes); this.inherited--) this.notes.shift();
    this.notes.push(text);
  }

  /** Saves those of the rows that are new, and says so. */
  async save(rows: unknown[], url: string): Promise<string> {
    const added = this.unknownAmong(rows);
    if (added.length > 0) {
      await this.sink?.append(added, url);
      this.rows.push(...added);
      this.rowsUrl = url;
    }
    const known = rows.length - added.length;
    const skipped = ` ${known} had been saved before. If equal rows are separate records, send all the copies in one call.`;
    return `Saved ${counted(added.length, 'row')}, ${this.rows.length} in all.${known > 0 ? skipped : ''}`;
  }

  /** For a model that no longer has the replies in which it found these things. */
  recall(): string {
    const last = clip(JSON.stringify(this.rows.at(-1) ?? null), 300);
    const where = this.rowsUrl ? `, found at ${this.rowsUrl}` : '';
    return [
      this.notes.length > 0 && `Your notes:\n${this.notes.join('\n')}`,
      this.rows.length > 0 && `Saved so far: ${counted(this.rows.length, 'row')}. The last${where}: ${last}`,
    ]
      .filter(Boolean)
      .join('\n');
  }

  /** A row is known by its content. One that comes twice in a batch is two rows, however often that batch is sent. */
  private unknownAmong(batch: readonly unknown[]): unknown[] {
    const inBatch = new Map<string, number>();
    return batch.filter((row) => {
      const key = JSON.stringify(row);
      const copy = (inBatch.get(key) ?? 0) + 1;
      inBatch.set(key, copy);
      if (copy <= (this.copies.get(key) ?? 0)) return false;
      this.copies.set(key, copy);
      return true;
    });
  }
}
