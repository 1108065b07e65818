import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { BrowserError, messageOf, refuseInput } from '../../errors.js';
import { option } from '../../options.js';
import { prepareOutputPath } from '../../system/files.js';
import { isRunning, type Owner, thisOwner } from '../../system/owner.js';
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

const readIfThere = (path: string): string => (existsSync(path) ? readFileSync(path, 'utf8') : '');
const toLine = (value: object): string => `${JSON.stringify(value)}\n`;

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

function takeLock(path: string, output: string): void {
  const owner: Owner | undefined = JSON.parse(readIfThere(path) || 'null') ?? undefined;
  // In a restarted container, the dead owner's id is often this process's own.
  if (owner?.pid !== process.pid && isRunning(owner)) {
    refuseInput(
      `Process ${owner?.pid} is writing ${output}. Wait for it, or delete ${path} if that is no run of yours.`,
    );
  }
  rmSync(path, { force: true });
  writeFileSync(path, JSON.stringify(thisOwner()), { flag: 'wx' });
}

/** The last entry of each row, in the order of those entries. */
function readEntries(path: string): Entry[] {
  // What follows the last line break was being written during a crash, so nothing was done on the strength of it.
  const [head, ...entries] = readIfThere(path)
    .split('\n')
    .slice(0, -1)
    .map((line, index) => {
      try {
        return JSON.parse(line);
      } catch {
        return refuseInput(`${path} is damaged at line ${index + 1}, so there is no telling which rows have run.`);
      }
    });
  if (head && head.format !== FORMAT) refuseInput(`${path} is not a journal that this release can read.`);
  const last = new Map<string, Entry>();
  for (const entry of entries as Entry[]) {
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
  private readonly lockPath: string;

  /** `output` is an absolute path. */
  constructor(
    readonly output: string,
    tasks: readonly Task[],
    options: JournalOptions,
  ) {
    this.keys = keysOf(tasks);
    this.path = `${output}.journal`;
    this.lockPath = `${output}.lock`;
    prepareOutputPath(output, '.');
    this.onDisk(() => {
      takeLock(this.lockPath, output);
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
    rmSync(this.lockPath, { force: true });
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

  /** In this order, a crash at any point leaves the results file as the start of what the journal holds. */
  private rewrite(): void {
    const entries = [...this.earlier].map(([task, result]) => ({ key: this.keyOf(task), result }));
    const next = `${this.path}.next`;
    writeFileSync(next, [{ format: FORMAT }, ...entries].map(toLine).join(''), { mode: 0o600, flush: true });
    writeFileSync(this.output, '');
    renameSync(next, this.path);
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
