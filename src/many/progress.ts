import type { Caller } from '../cli/caller.js';
import { formatDuration } from '../cli/duration.js';
import { colorsFor } from '../cli/output.js';
import { plainText } from '../cli/text.js';
import { type RowResult, tally } from './results.js';

const REDRAW_MS = 500;
const MAX_BAR_WIDTH = 30;
const MIN_BAR_WIDTH = 8;
const MAX_DETAIL_LENGTH = 160;
const ERASE_LINE = '\r\x1b[2K';
const LOOKS = {
  completed: { mark: '✓', color: 'green' },
  failed: { mark: '✗', color: 'red' },
  interrupted: { mark: '!', color: 'yellow' },
} as const;

/** A result as one line for standard output. `whole` keeps all of a long answer. */
export function describeResult(caller: Caller, result: RowResult, whole = true): string {
  const { row, id, status, answer, error } = result;
  const colors = colorsFor(caller, caller.stdout);
  const oneLine = (text: string): string => plainText(text).replace(/\s+/g, ' ').trim();
  const detail = oneLine(error ?? answer ?? '');
  const shown = whole || detail.length <= MAX_DETAIL_LENGTH ? detail : `${detail.slice(0, MAX_DETAIL_LENGTH)}…`;
  const { mark, color } = LOOKS[status];
  const name = colors.bold(id ? `${row} ${oneLine(id)}` : `row ${row}`);
  return `${colors[color](mark)} ${name} ${colors[color](status)}  ${shown.toWellFormed()}`.trimEnd();
}

/** A bar at the foot of a terminal, on standard error. In a pipe it draws nothing. */
export class ProgressBar {
  running = 0;
  private readonly counts: ReturnType<typeof tally>;
  private readonly doneBefore: number;
  private readonly startedAt = Date.now();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly caller: Caller,
    private readonly total: number,
    earlier: readonly RowResult[],
  ) {
    this.counts = tally(earlier);
    this.doneBefore = earlier.length;
    if (caller.stderr.isTTY && caller.env.TERM !== 'dumb') this.timer = setInterval(() => this.draw(), REDRAW_MS);
    this.draw();
  }

  count({ status }: RowResult): void {
    this.counts[status] += 1;
  }

  /** Lets `print` write whole lines above the bar. */
  above(print: () => void): void {
    if (this.timer) this.caller.stderr.write(ERASE_LINE);
    print();
    this.draw();
  }

  stop(): void {
    this.above(() => {
      clearInterval(this.timer);
      this.timer = undefined;
    });
  }

  private draw(): void {
    if (!this.timer) return;
    const { caller, total, counts, doneBefore, running } = this;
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
    // A line that wraps could not be erased.
    const room = (caller.stderr.columns || 80) - 1;
    const width = Math.min(MAX_BAR_WIDTH, Math.max(MIN_BAR_WIDTH, room - 60));
    const filled = Math.floor((done / total) * width);
    const colors = colorsFor(caller, caller.stderr);
    const text = ` ${facts.filter(Boolean).join(' · ')}`.slice(0, Math.max(0, room - width));
    caller.stderr.write(ERASE_LINE + colors.cyan('█'.repeat(filled)) + colors.dim('░'.repeat(width - filled)) + text);
  }
}
