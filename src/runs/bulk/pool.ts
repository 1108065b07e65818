import { BrowserError } from '../../errors.js';
import { option } from '../../options.js';
import type { Runner, RunRequest } from '../runner/runner.js';
import { failedResult, type RowResult, resultOf } from './results.js';
import type { Task, Work } from './tasks.js';

const MAX_SETUP_FAULTS = 5;
const SETUP_CODES = ['ENVIRONMENT', 'BROWSER_LOST', 'NO_MODEL', 'MODEL_UNAVAILABLE'];

export type RowCall = Omit<RunRequest, 'goal'> & { signal: AbortSignal };

/** A row's own values replace the runner's settings, and an empty cell leaves them as they are. */
export function requestFor({ goal, startUrl, maxSteps, steps }: Work): RunRequest {
  // A flow's step means one element, so neither a fallback nor a model may stand in.
  const replay = steps && { steps, maxRetries: 0, model: undefined, startUrl };
  return { goal, ...(startUrl && { startUrl }), ...(maxSteps && { maxSteps }), ...replay };
}

/** Runs a row and never throws. It gives nothing if `signal` aborted before the row began. */
export async function runRow(
  runner: Runner,
  row: Work & Pick<Task, 'row' | 'id'>,
  call: RowCall,
): Promise<RowResult | undefined> {
  try {
    return resultOf(row, await runner.run({ ...requestFor(row), ...call }));
  } catch (error) {
    return call.signal.aborted
      ? undefined
      : failedResult(row, BrowserError.from(error).reworded(runner.reword).toJSON());
  }
}

/** Throws unless the engine can keep rows apart. */
export function requireIsolation({ engine }: Runner): void {
  if (!engine.keepsCurrentPage) return;
  throw new BrowserError(
    'UNSUPPORTED',
    `The ${engine.name} engine has one tab, so it cannot keep rows apart. Use ${option('engine', 'cdp')}.`,
  );
}

/** Stops a batch whose rows keep failing because of the setup, such as a refused key, before every row has failed. */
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
