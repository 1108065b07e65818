import type { ChalkInstance } from 'chalk';
import { BrowserError } from '../../errors.js';
import { SetupWatch } from '../../runs/bulk/pool.js';
import { type RowResult, tally } from '../../runs/bulk/results.js';
import type { Runner } from '../../runs/runner/runner.js';
import { formatDuration } from '../../text.js';
import type { Caller } from '../caller.js';
import { oneLine } from '../columns.js';
import { colorsFor } from '../output.js';
import { StatusLine } from '../status-line.js';
import type { Printer } from './display.js';

const MAX_BAR_WIDTH = 30;
const MIN_BAR_WIDTH = 8;
const MAX_DETAIL_LENGTH = 160;
const LOOKS = {
  completed: { mark: '✓', color: 'green' },
  failed: { mark: '✗', color: 'red' },
  interrupted: { mark: '!', color: 'yellow' },
} as const;

/** A result as one line for standard output. `whole` keeps all of a long answer. */
export function describeResult(caller: Caller, result: RowResult, whole = true): string {
  const { job, row, id, status, answer, error } = result;
  const colors = colorsFor(caller, caller.stdout);
  const shown = oneLine(error ?? answer ?? '', whole ? undefined : MAX_DETAIL_LENGTH);
  const { mark, color } = LOOKS[status];
  const name = colors.bold(oneLine(`${job ? `job ${job}` : `row ${row}`} ${id ? `(${id})` : ''}`));
  return `${colors[color](mark)} ${name} ${colors[color](status)}  ${shown}`.trimEnd();
}

/** A bar at the foot of a terminal. */
class ProgressBar extends StatusLine {
  running = 0;
  readonly counts: ReturnType<typeof tally>;
  private readonly doneBefore: number;
  private readonly startedAt = Date.now();
  private readonly colors: ChalkInstance;

  constructor(
    caller: Caller,
    private readonly total: number,
    earlier: readonly RowResult[],
  ) {
    super(caller, (room) => this.describe(room));
    this.colors = colorsFor(caller, caller.stderr);
    this.counts = tally(earlier);
    this.doneBefore = earlier.length;
  }

  private describe(room: number): string {
    const { colors, total, counts, doneBefore, running } = this;
    const done = counts.completed + counts.failed + counts.interrupted;
    const elapsed = Date.now() - this.startedAt;
    const leftMs = (elapsed / (done - doneBefore)) * (total - done);
    const facts = [
      `${done}/${total}`,
      counts.failed > 0 && `${counts.failed} failed`,
      counts.interrupted > 0 && `${counts.interrupted} interrupted`,
      `${running} running`,
      done > doneBefore && `about ${formatDuration(Math.ceil(leftMs / 1000) * 1000)} left`,
    ];
    const width = Math.min(MAX_BAR_WIDTH, Math.max(MIN_BAR_WIDTH, room - 60));
    const filled = Math.floor((done / total) * width);
    const text = ` ${facts.filter(Boolean).join(' · ')}`.slice(0, Math.max(0, room - width));
    return colors.cyan('█'.repeat(filled)) + colors.dim('░'.repeat(width - filled)) + text;
  }
}

interface RowsToRun<Row> {
  rows: readonly Row[];
  concurrency: number;
  /** Results from before a resume, which the bar counts as done. */
  earlier?: readonly RowResult[];
  nameOf(row: Row): string;
  /** Gives the result and the line that shows it, or nothing for a row that did not begin. */
  run(row: Row, notify: (text: string) => void): Promise<{ result: RowResult; line: string } | undefined>;
}

/** Runs rows under a progress bar, several at a time, and gives the reason if it stopped before the last. */
export async function runRows<Row>(
  { caller, print, warn }: Printer,
  runner: Runner,
  { rows, concurrency, earlier = [], nameOf, run }: RowsToRun<Row>,
): Promise<BrowserError | undefined> {
  const { default: pLimit } = await import('p-limit');
  const setupWatch = new SetupWatch();
  const bar = new ProgressBar(caller, rows.length + earlier.length, earlier);
  let stop: BrowserError | undefined;
  const take = async (row: Row): Promise<void> => {
    if (stop || caller.signal.aborted) return;
    bar.running += 1;
    try {
      const ended = await run(row, (text) => bar.above(() => warn(`${nameOf(row)}: ${text}`)));
      if (!ended) return;
      bar.counts[ended.result.status] += 1;
      bar.above(() => print(ended.line));
      stop ??= setupWatch.note(ended.result);
    } catch (error) {
      stop ??= BrowserError.from(error);
    } finally {
      bar.running -= 1;
    }
  };
  try {
    if (rows.length > 0) await runner.hold();
    bar.start();
    await pLimit(concurrency).map(rows, take);
  } finally {
    bar.stop();
    await runner.release();
  }
  return caller.signal.aborted ? BrowserError.from(caller.signal.reason) : stop;
}
