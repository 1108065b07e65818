import { hostname } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { Worker } from 'bullmq';
import { JobResults, type JobRunner, type RunCommand } from 'praisonai-browser/plugin';
import { type JobQueue, KEY_PREFIX, type QueuedJob, type RowResult } from './job-queue.js';

const IDLE_CHECK_MS = 250;

export interface WorkerSettings {
  concurrency: number;
  /** How long a worker may be silent before it counts as dead. */
  leaseMs: number;
  untilEmpty: boolean;
}

/**
 * Takes jobs until the caller interrupts, the queue is empty or the setup proves broken, and then finishes those
 * that it has begun.
 */
export async function work(
  { caller, print, warn }: RunCommand['printer'],
  queue: JobQueue,
  runner: JobRunner,
  { concurrency, leaseMs, untilEmpty }: WorkerSettings,
): Promise<JobResults> {
  const results = new JobResults();
  let finishing = false;

  const run = async (job: QueuedJob, signal: AbortSignal): Promise<RowResult> => {
    const worker = `${hostname()}:${process.pid}`;
    const result = await runner.run(job.data, {
      signal,
      notify: (text) => warn(`job ${job.id}: ${text}`),
      onStart: (sessionId) => job.updateProgress({ session_id: sessionId, worker }),
      onRedacted: (data) => job.updateData(data),
    });
    return { ...result, worker };
  };
  const take = async (job: QueuedJob, _token?: string, lost?: AbortSignal): Promise<RowResult> => {
    const result = (await queue.claim(job)) ?? (await run(job, lost as AbortSignal));
    // Only the count is needed, and a worker may run for weeks.
    results.rows.push({ row: result.row, status: result.status, success: result.success });
    print(JobResults.describe(caller, { job: job.id, ...result }, false));
    if (runner.failure) stop();
    return result;
  };
  const worker = new Worker<QueuedJob['data'], RowResult>(queue.name, take, {
    connection: queue.connection,
    prefix: KEY_PREFIX,
    concurrency,
    lockDuration: leaseMs,
    lockRenewTime: leaseMs / 3,
    stalledInterval: Math.ceil(leaseMs / 3),
    // BullMQ must never fail a stalled job itself: `claim` decides whether it may run again.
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
  // A job whose lock expired is already reported as interrupted and may have been retried, so stop running it here.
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
  return results;
}
