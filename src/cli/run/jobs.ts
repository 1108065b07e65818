import type { RunSubscriber } from '../../agent/loop/events.js';
import { BrowserError } from '../../errors.js';
import type { Job } from '../../runs/bulk/job.js';
import { requireIsolation, runRow, SetupWatch } from '../../runs/bulk/pool.js';
import {
  describeTally,
  failedResult,
  interruptedResult,
  type ResultStatus,
  type RowResult,
  resultOf,
  tally,
} from '../../runs/bulk/results.js';
import type { Runner } from '../../runs/runner/runner.js';
import { writeOutputFile } from '../../system/files.js';
import { mapStrings } from '../../text.js';
import { withFlagNames } from '../flag-names.js';
import { requireSecretSites } from '../permissions.js';
import { DEFAULT_CONCURRENCY } from './bulk-flags.js';
import { describeResult } from './progress.js';

interface JobCall {
  signal: AbortSignal;
  notify(text: string): void;
  /** Awaited before the first action. */
  onStart(sessionId: string): Promise<void>;
  /** The job turned out to hold a password. Whoever stores the job replaces it with this copy. */
  onRedacted(job: Job): Promise<void>;
}

/** Runs jobs that came from elsewhere, each isolated, and with no more rights than a model's actions. */
export class JobRunner {
  static readonly defaultConcurrency = DEFAULT_CONCURRENCY;

  /** Set once jobs keep failing because of the browser or the model, so that no more should be taken. */
  failure?: BrowserError;
  private readonly setupWatch = new SetupWatch();

  constructor(private readonly runner: Runner) {
    requireIsolation(runner);
    requireSecretSites(runner.permissions);
  }

  /** Never throws. The result holds no password, so it is safe to store. */
  async run(job: Job, { signal, notify, onStart, onRedacted }: JobCall): Promise<RowResult> {
    let redactedJob = job;
    let result: RowResult | undefined;
    const subscriber: RunSubscriber = {
      onNotice: notify,
      onStart: ({ sessionId }) => onStart(sessionId),
      onPassword(redact): Promise<void> {
        redactedJob = { ...redactedJob, what: mapStrings(redactedJob.what, redact) };
        return onRedacted(redactedJob);
      },
      // A subscriber's outcome hides every password, while the returned one keeps any that the model made up.
      onEnd(outcome): void {
        result = resultOf(job, outcome);
      },
    };
    try {
      const { workOf } = await import('../../runs/bulk/job.js');
      const row = { ...workOf(job, this.runner.permissions.secrets), row: job.row, id: job.id };
      const returned = await runRow(this.runner, row, {
        signal,
        notify,
        subscribers: [subscriber],
        untrustedGoal: true,
        queued: true,
      });
      result ??= returned ?? interruptedResult(job);
    } catch (error) {
      result = failedResult(job, BrowserError.from(error).reworded(withFlagNames).toJSON());
    }
    this.failure ??= this.setupWatch.note(result);
    return result;
  }
}

/** How jobs ended, in the forms that `run --goals` uses for its rows. */
export class JobResults {
  static readonly failed = failedResult;
  static readonly interrupted = interruptedResult;
  static readonly describe = describeResult;

  constructor(readonly rows: RowResult[] = []) {}

  get counts(): Record<ResultStatus, number> {
    return tally(this.rows);
  }

  get summary(): string {
    return describeTally(this.rows);
  }

  /** Writes CSV if the name ends in .csv, else JSON Lines. Gives the absolute path. */
  async write(path: string, cwd: string, force?: boolean): Promise<string> {
    const { formatResults } = await import('../../runs/bulk/result-file.js');
    return writeOutputFile(path, cwd, formatResults(path, this.rows, ['job', 'worker']), { force, secret: true });
  }
}
