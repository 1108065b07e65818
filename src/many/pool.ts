import pLimit from 'p-limit';
import type { RunOutcome, RunSubscriber } from '../agent/events.js';
import { BrowserError } from '../errors.js';
import { failedResult, type RowResult, resultOf } from './results.js';
import type { Task, Work } from './tasks.js';

const MAX_SETUP_FAULTS = 5;
const SETUP_CODES = ['ENVIRONMENT', 'BROWSER_LOST', 'NO_MODEL', 'MODEL_UNAVAILABLE'];

/** Does one piece of work in a tab of its own. It throws only if the run could not begin. */
export type RunWork = (work: Work, call: { signal: AbortSignal; subscribers: RunSubscriber[] }) => Promise<RunOutcome>;

/** Runs a row and never throws. It gives nothing if `signal` aborted before the row began. */
export async function runRow(
  run: RunWork,
  { row, id, goal, url, maxSteps, steps }: Work & Pick<Task, 'row' | 'id'>,
  call: Parameters<RunWork>[1],
): Promise<RowResult | undefined> {
  try {
    return resultOf({ row, id }, await run({ goal, url, maxSteps, steps }, call));
  } catch (error) {
    return call.signal.aborted ? undefined : failedResult({ row, id }, BrowserError.from(error).toJSON());
  }
}

/** Notices when rows keep failing for a cause that is not theirs, such as a refused key, before all are used up. */
export class SetupWatch {
  private faults = 0;

  /** Gives the reason to stop, if there is one. */
  note({ code = 'FAILED', error }: RowResult): BrowserError | undefined {
    this.faults = SETUP_CODES.includes(code) ? this.faults + 1 : 0;
    if (this.faults < MAX_SETUP_FAULTS) return undefined;
    return new BrowserError(
      code,
      `Stopped after ${MAX_SETUP_FAULTS} failures in a row of the browser or model: ${error}`,
    );
  }
}

/**
 * Works through rows, several at a time, and gives the reason if it stopped early. Rows under way are always waited
 * for. `work` gives nothing for a row that did not begin.
 */
export async function forEachRow<Row>(
  rows: readonly Row[],
  { concurrency, signal }: { concurrency: number; signal: AbortSignal },
  work: (row: Row) => Promise<RowResult | undefined>,
): Promise<BrowserError | undefined> {
  const watch = new SetupWatch();
  let stop: BrowserError | undefined;
  await pLimit(concurrency).map(rows, async (row) => {
    if (stop || signal.aborted) return;
    try {
      const result = await work(row);
      stop ??= result && watch.note(result);
    } catch (error) {
      stop ??= BrowserError.from(error);
    }
  });
  return signal.aborted ? BrowserError.from(signal.reason) : stop;
}
