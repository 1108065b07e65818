import { hostname } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { Worker } from 'bullmq';
import {
  BrowserError,
  describeResult,
  failedResult,
  mapStrings,
  type Printer,
  type RowResult,
  type Runner,
  type RunSubscriber,
  resultOf,
  runRow,
  SetupWatch,
} from 'praisonai-browser/plugin';
import { type JobData, workOf } from './job.js';
import { type JobQueue, KEY_PREFIX, lostResult, type QueuedJob } from './job-queue.js';

const IDLE_CHECK_MS = 250;

export interface WorkerSettings {
  concurrency: number;
  /** How long a worker may be silent before it counts as dead. */
  leaseMs: number;
  untilEmpty: boolean;
}

async function runJob(
  runner: Runner,
  job: QueuedJob,
  signal: AbortSignal,
  notify: (text: string) => void,
): Promise<RowResult> {
  const { data } = job;
  const worker = `${hostname()}:${process.pid}`;
  let stored: RowResult | undefined;
  const keeper: RunSubscriber = {
    onNotice: notify,
    onStart: ({ sessionId }) => job.updateProgress({ session_id: sessionId, worker }),
    // A goal in words can hold a password that shows itself only now.
    onPassword: (redact) => job.updateData({ ...job.data, what: mapStrings(job.data.what, redact) }),
    // A subscriber's outcome hides every password; the caller's keeps one that the model made up.
    onEnd(outcome): void {
      stored = resultOf(data, outcome);
    },
  };
  try {
    const work = workOf(data, runner.permissions.secrets);
    const call = { signal, notify, subscribers: [keeper], untrustedGoal: true };
    const result = await runRow(runner, { ...work, row: data.row, id: data.id }, call);
    return { ...(stored ?? result ?? lostResult(job)), worker };
  } catch (error) {
    return { ...failedResult(data, BrowserError.from(error).toJSON()), worker };
  }
}

/**
 * Takes jobs until the caller interrupts, the queue is empty or the setup proves broken, and then finishes those
 * that it has begun.
 */
export async function work(
  { caller, print, warn }: Printer,
  queue: JobQueue,
  runner: Runner,
  { concurrency, leaseMs, untilEmpty }: WorkerSettings,
): Promise<{ results: Pick<RowResult, 'status'>[]; failure?: BrowserError }> {
  const results: Pick<RowResult, 'status'>[] = [];
  const watch = new SetupWatch();
  let finishing = false;
  let failure: BrowserError | undefined;

  const take = async (job: QueuedJob, _token?: string, lost?: AbortSignal): Promise<RowResult> => {
    const notify = (text: string): void => warn(`job ${job.id}: ${text}`);
    const claimed = await queue.claim(job);
    const result = claimed ? await runJob(runner, job, lost as AbortSignal, notify) : lostResult(job);
    results.push({ status: result.status });
    print(describeResult(caller, { job: job.id, ...result }, false));
    failure ??= claimed ? watch.note(result) : undefined;
    if (failure) stop();
    return result;
  };
  const worker = new Worker<JobData, RowResult>(queue.name, take, {
    connection: queue.connection,
    prefix: KEY_PREFIX,
    concurrency,
    lockDuration: leaseMs,
    lockRenewTime: leaseMs / 3,
    stalledInterval: Math.ceil(leaseMs / 3),
    // The claim decides what becomes of a job that comes back.
    maxStalledCount: Number.MAX_SAFE_INTEGER,
  });
  const stop = (): void => {
    // Closing at once keeps the worker from fetching another job as it hands one in.
    void worker.close();
    finishing = true;
  };
  let lastTrouble = '';
  worker.on('error', ({ message }) => {
    if (message !== lastTrouble) warn(`Redis: ${message || 'the connection was refused'}`);
    lastTrouble = message;
  });
  // The job already counts as interrupted, and may have been asked for again.
  worker.on('lockRenewalFailed', (ids) => {
    for (const id of ids) worker.cancelJob(id);
  });
  const interrupt = (): void => {
    warn('Finishing the jobs under way. Interrupt again to drop them.');
    stop();
  };
  caller.signal.addEventListener('abort', interrupt);
  if (caller.signal.aborted) stop();
  while (!finishing) {
    await delay(IDLE_CHECK_MS);
    if (untilEmpty && (await queue.isIdle())) stop();
  }
  await worker.close();
  caller.signal.removeEventListener('abort', interrupt);
  return { results, failure };
}
