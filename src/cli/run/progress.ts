import type { ChalkInstance } from 'chalk';
import { type ResultStatus, type RowResult, tally } from '../../runs/bulk/results.js';
import { formatDuration } from '../../text.js';
import type { Caller } from '../caller.js';
import { oneLine } from '../columns.js';
import { colorsFor } from '../output.js';
import { StatusLine } from '../status-line.js';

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
export class ProgressBar extends StatusLine {
  private running = 0;
  private readonly counts: ReturnType<typeof tally>;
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
    this.start();
  }

  /** Counts a row as running until it settles. */
  during<Value>(row: Promise<Value>): Promise<Value> {
    this.running += 1;
    return row.finally(() => {
      this.running -= 1;
    });
  }

  count(status: ResultStatus): void {
    this.counts[status] += 1;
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
