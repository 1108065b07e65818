import { type IRedisClient, type Job, Queue, type RedisOptions } from 'bullmq';
import { BrowserError, type Job as JobData, JobResults, messageOf, unlessAborted } from 'praisonai-browser/plugin';

export const KEY_PREFIX = 'praisonai';
const CONNECT_MS = 10_000;
const COMMAND_MS = 30_000;
const RECONNECT_MS = 1000;
const BATCH_SIZE = 1000;
/** A field of our own in BullMQ's record of a job. */
const BEGAN = 'began';
const FORGOTTEN =
  'Redis was restarted without appendonly, and may have forgotten that this job had begun. Check it, then use: queue retry';

export type RowResult = JobResults['rows'][number];
export type QueuedJob = Job<JobData, RowResult>;

export type JobState = { job: QueuedJob } & (
  | { status: 'waiting' | 'running'; result?: undefined }
  | { status: RowResult['status']; result: RowResult }
);

/** For a job whose worker died under it. */
export function lostResult({ data, progress }: QueuedJob): RowResult {
  return { ...JobResults.interrupted(data), ...(progress as object) };
}

async function inBatches<Item, Value>(items: Item[], work: (batch: Item[]) => Promise<Value[]>): Promise<Value[]> {
  const values: Value[] = [];
  for (let start = 0; start < items.length; start += BATCH_SIZE) {
    values.push(...(await work(items.slice(start, start + BATCH_SIZE))));
  }
  return values;
}

/**
 * One queue in Redis. BullMQ hands a dead worker's job to another, so a job is claimed before its first action, and
 * one that was claimed before is never run again unless someone asks.
 */
export class JobQueue {
  private constructor(
    private readonly queue: Queue<JobData, RowResult>,
    private readonly redis: IRedisClient,
    readonly connection: RedisOptions,
  ) {}

  /** It fails at once if Redis cannot be reached. After that, a `patient` one waits out any outage. */
  static async open(url: URL, name: string, signal: AbortSignal, patient = false): Promise<JobQueue> {
    let reconnects = false;
    let cause: unknown;
    const connection: RedisOptions = {
      url: url.href,
      retryStrategy: () => (reconnects ? RECONNECT_MS : null),
      ...(patient ? { maxRetriesPerRequest: null } : { commandTimeout: COMMAND_MS }),
    };
    const queue = new Queue<JobData, RowResult>(name, { connection, prefix: KEY_PREFIX });
    queue.on('error', (error) => {
      cause ??= error;
    });
    try {
      const connecting = unlessAborted(queue.getBackend().client, AbortSignal.timeout(CONNECT_MS));
      const redis = await unlessAborted(connecting, signal);
      reconnects = patient;
      return new JobQueue(queue, redis, connection);
    } catch (error) {
      await queue.close();
      signal.throwIfAborted();
      const why = messageOf(cause ?? error) || 'the connection was refused';
      const remedy = /WRONGPASS|NOAUTH/.test(why) ? 'Give its user and password' : 'Start it, or name another';
      const advice = `${remedy} with --redis or PRAISONAI_REDIS_URL.`;
      throw new BrowserError('ENVIRONMENT', `Cannot use Redis at ${url.host} (${why}). ${advice}`);
    }
  }

  get name(): string {
    return this.queue.name;
  }

  /** Gives the jobs' ids. */
  async add(jobs: JobData[]): Promise<string[]> {
    const name = await this.serverLife();
    const added = await inBatches(jobs, (batch) => this.queue.addBulk(batch.map((data) => ({ name, data }))));
    return added.map(({ id }) => String(id));
  }

  /** Gives the result of a job that must not be run, since it has begun before or may have. */
  async claim(job: QueuedJob): Promise<RowResult | undefined> {
    const [isFirst, now] = await Promise.all([this.redis.hset(this.keyOf(job.id), { [BEGAN]: 1 }), this.serverLife()]);
    if (!isFirst) return lostResult(job);
    // Release 0.1.0 named every job "run", which says nothing of the server.
    return [now, 'run'].includes(job.name) ? undefined : { ...lostResult(job), error: FORGOTTEN };
  }

  /** Every job, oldest first. */
  async states(): Promise<JobState[]> {
    const ids = await this.queue.getRanges(['waiting', 'active', 'completed', 'failed'], 0, -1);
    ids.sort((a, b) => Number(a) - Number(b));
    const states = await inBatches(ids, (batch) => Promise.all(batch.map((id) => this.stateOf(id))));
    return states.filter((state) => state !== undefined);
  }

  async isIdle(): Promise<boolean> {
    return (await this.queue.getJobCountByTypes('waiting', 'active')) === 0;
  }

  countWorkers(): Promise<number | undefined> {
    // Some hosted servers do not list their clients.
    return this.queue.getWorkersCount().catch(() => undefined);
  }

  /** Has a job run again. One that a dead worker still holds comes back by itself, once it is no longer claimed. */
  async retry(job: QueuedJob): Promise<void> {
    await this.redis.hset(this.keyOf(job.id), { name: await this.serverLife() });
    await this.redis.hdel(this.keyOf(job.id), BEGAN, 'progress');
    if (job.finishedOn) await job.retry(job.failedReason ? 'failed' : 'completed');
  }

  /** Gives how many went. One that a worker has just taken stays. */
  async remove(states: JobState[]): Promise<number> {
    const gone = await inBatches(states, (batch) =>
      Promise.all(batch.map(({ job }) => this.queue.remove(String(job.id)))),
    );
    return gone.filter(Boolean).length;
  }

  close(): Promise<void> {
    return this.queue.close();
  }

  /**
   * A name for the span within which the server forgets no claim, which each job bears. Without `appendonly`, a
   * restart goes back to the last snapshot, so the span is one life of the server's process.
   */
  private async serverLife(): Promise<string> {
    const info = await this.redis.info();
    return /^aof_enabled:1/m.test(info) ? 'appendonly' : (/^run_id:\w+/m.exec(info)?.[0] ?? 'run');
  }

  private keyOf(id: string | undefined): string {
    return this.queue.toKey(String(id));
  }

  /** The order of these reads matters: otherwise a job that starts or ends meanwhile would look as if its worker had died. */
  private async stateOf(id: string): Promise<JobState | undefined> {
    const began = await this.redis.hget(this.keyOf(id), BEGAN);
    const lock = await this.redis.get(`${this.keyOf(id)}:lock`);
    const job = (await this.queue.getJob(id)) as QueuedJob | undefined;
    if (!job) return undefined;
    if (!job.finishedOn && (lock || !began)) return { job, status: lock ? 'running' : 'waiting' };
    const result = job.finishedOn
      ? (job.returnvalue ?? JobResults.failed(job.data, { error: job.failedReason, code: 'FAILED' }))
      : lostResult(job);
    return { job, status: result.status, result: { job: id, ...result } };
  }
}
