import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import { BrowserError, messageOf, refuseInput } from '../../errors.js';
import { option } from '../../options.js';
import { prepareOutputPath } from '../../system/files.js';
import { replaceFile } from '../../system/replace-file.js';
import { lockOutput, readIfThere, readJournal, toLine } from './journal-file.js';
import { formatFor, formatResults } from './result-file.js';
import { interruptedResult, type ResultStatus, type RowResult } from './results.js';
import type { Task } from './tasks.js';

const FORMAT = 1;

/** One line of the journal. A row's `result` follows its `started`, and replaces it. */
interface Entry {
  key: string;
  /** What to report if no result follows. */
  started?: RowResult;
  result?: RowResult;
}

export interface JournalOptions {
  resume?: boolean;
  /** Earlier results to drop, so that their rows run again. */
  retry?: readonly ResultStatus[];
}

/** A row is known by its content, so that sorting the file or adding to it repeats nothing. */
function keysOf(tasks: readonly Task[]): Map<Task, string> {
  const seen = new Map<string, number>();
  return new Map(
    tasks.map((task) => {
      const digest = createHash('sha256').update(task.identity).digest('base64url').slice(0, 16);
      seen.set(digest, (seen.get(digest) ?? 0) + 1);
      return [task, `${digest}#${seen.get(digest)}`];
    }),
  );
}

/** The last entry of each row, in the order of those entries. */
function readEntries(path: string): Entry[] {
  const last = new Map<string, Entry>();
  for (const entry of readJournal<Entry>(path, { format: FORMAT })) {
    last.delete(entry.key);
    last.set(entry.key, entry);
  }
  return [...last.values()];
}

/**
 * A results file, and beside it the journal from which it can be rebuilt. A row's start is on the disk before its
 * first action, so after any crash each row is known to be untouched, finished or interrupted.
 */
export class Journal {
  /** What earlier runs left, by row. */
  readonly earlier = new Map<Task, RowResult>();
  private readonly keys: Map<Task, string>;
  private readonly path: string;
  private unlock?: () => void;

  /** `output` is an absolute path. */
  constructor(
    readonly output: string,
    tasks: readonly Task[],
    options: JournalOptions,
  ) {
    this.keys = keysOf(tasks);
    this.path = `${output}.journal`;
    prepareOutputPath(output, '.');
    this.onDisk(() => {
      this.unlock = lockOutput(output);
      try {
        this.recover(options);
        this.rewrite();
      } catch (error) {
        this.close();
        throw error;
      }
    });
  }

  start(task: Task, sessionId: string): void {
    this.append({ key: this.keyOf(task), started: interruptedResult(task, sessionId) });
  }

  finish(task: Task, result: RowResult): void {
    this.append({ key: this.keyOf(task), result });
    this.onDisk(() => appendFileSync(this.output, formatFor(this.output).line(result)));
  }

  close(): void {
    this.unlock?.();
  }

  private keyOf(task: Task): string {
    return this.keys.get(task) as string;
  }

  private append(entry: Entry): void {
    this.onDisk(() => appendFileSync(this.path, toLine(entry), { flush: true }));
  }

  private recover({ resume, retry = [] }: JournalOptions): void {
    const { output, path } = this;
    const written = readIfThere(output);
    if (!resume && !existsSync(output)) return;
    if (written && !existsSync(path))
      refuseInput(`${output} already exists, and has no journal. Choose another ${option('output')}.`);
    const entries = readEntries(path);
    if (!resume && entries.length > 0) {
      refuseInput(
        `${output} is from an earlier run. Add ${option('resume')} to go on with it, or delete it to run every row again.`,
      );
    }
    const finished = entries.flatMap(({ result }) => result ?? []);
    if (!formatResults(output, finished).startsWith(written)) {
      refuseInput(
        `${output} was changed after the run. Move it away, and ${option('resume')} writes it again from ${path}.`,
      );
    }
    const tasksByKey = new Map([...this.keys].map(([task, key]) => [key, task]));
    for (const { key, started, result = started } of entries) {
      if (!result || retry.includes(result.status)) continue;
      const task = tasksByKey.get(key);
      if (!task) {
        const remedy = result.success
          ? 'Put it back as it was'
          : `Put it back, or add ${option('retry', result.status)}`;
        refuseInput(
          `Row ${result.row} of the earlier run (${result.status}) has since been changed or removed. ${remedy}.`,
        );
      }
      this.earlier.set(task, { ...result, row: task.row });
    }
  }

  /** In this order, the results file is a prefix of the journal's results after a crash at any point, as `recover` expects. */
  private rewrite(): void {
    const entries = [...this.earlier].map(([task, result]) => ({ key: this.keyOf(task), result }));
    replaceFile(this.output, '', 0o600);
    replaceFile(this.path, [{ format: FORMAT }, ...entries].map(toLine).join(''), 0o600);
    writeFileSync(this.output, formatResults(this.output, [...this.earlier.values()]));
  }

  private onDisk(work: () => void): void {
    try {
      work();
    } catch (error) {
      if (error instanceof BrowserError) throw error;
      throw new BrowserError('ENVIRONMENT', `Cannot write ${this.output} (${messageOf(error)}).`);
    }
  }
}
