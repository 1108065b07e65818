import { isDeepStrictEqual } from 'node:util';
import { Between, type DataSource } from 'typeorm';
import type { PendingStep, RunOutcome, RunStart, Step } from '../../agent/loop/events.js';
import { BrowserError, SENT_UNSEEN } from '../../errors.js';
import { isRunning, thisOwner } from '../../system/owner.js';
import { clip, mapStrings } from '../../text.js';
import { Database } from './database.js';
import { DRIVER_NAME } from './driver.js';
import type { StoredJob, StoredSession, StoredStep } from './records.js';
import { Sessions, Steps } from './schema.js';

const MAX_STORED_RESULT_LENGTH = 10_000;
const MAX_LISTED_MATCHES = 5;
const LAST_CHARACTER = '\u{10FFFF}';

const now = (): number => Date.now() / 1000;

const isAlive = ({ metadata }: StoredSession): boolean | undefined => isRunning(metadata.owner);

function runningIn(source: DataSource): Promise<StoredSession[]> {
  return source.manager.findBy(Sessions, { status: 'running' });
}

/** The sessions and their steps. What it is given must be redacted already. */
export class SessionStore {
  readonly driver = DRIVER_NAME;

  private constructor(private readonly database: Database) {}

  static async open(home: string): Promise<SessionStore> {
    const store = new SessionStore(await Database.acquire(home));
    try {
      await store.cancelOrphans();
      return store;
    } catch (error) {
      await store.close();
      throw error;
    }
  }

  close(): Promise<void> {
    return this.database.release();
  }

  async start(
    { sessionId, goal, model, startedAt }: Omit<RunStart, 'tab' | 'literal' | 'showsSecret'>,
    engine: string,
    job?: StoredJob,
  ): Promise<void> {
    const metadata = { model, job, owner: thisOwner() };
    const row = { session_id: sessionId, goal, status: 'running', started_at: startedAt / 1000, engine, metadata };
    await this.database.write(({ manager }) => manager.insert(Sessions, { ...row, total_retries: 0 }));
  }

  /** Stores a step before its input is sent, as it must read if the process is killed. `addStep` replaces it. */
  beginStep(sessionId: string, step: PendingStep, url: string): Promise<void> {
    // Only its result tells whether a character went into a password field.
    const isCharacter = step.action.action === 'press' && step.action.key.length === 1;
    const masked = isCharacter && ({ action: { action: 'press', key: '•' }, description: 'press "•"' } as const);
    const unseen = {
      success: false,
      message: SENT_UNSEEN,
      error: { error: SENT_UNSEEN, code: 'OUTCOME_UNKNOWN' },
    } as const;
    return this.addStep(sessionId, { ...step, ...masked, ...unseen, effects: {}, url, retries: 0, durationMs: 0 });
  }

  async addStep(sessionId: string, step: Step): Promise<void> {
    // A whole view of the page is not kept: it is large, and may show anything of a logged-in user's.
    const { page: _, ...effects } = step.effects;
    const { success, description, source, message, durationMs, error } = step;
    const result = { success, description, source, message, durationMs, effects, ...error };
    await this.database.write(async ({ manager }) => {
      await manager.delete(Steps, { session_id: sessionId, step_number: step.number });
      await manager.insert(Steps, {
        session_id: sessionId,
        step_number: step.number,
        observation: { url: step.url },
        action: step.action,
        thought: step.reason ?? null,
        action_result: mapStrings(result, (text) => clip(text, MAX_STORED_RESULT_LENGTH)),
        success,
        retry_count: step.retries,
        screenshot_path: step.screenshotPath ?? null,
        timestamp: step.startedAt / 1000,
      });
      await manager.query(
        "UPDATE sessions SET current_url = COALESCE(NULLIF(?, ''), current_url), total_retries = total_retries + ? WHERE session_id = ?",
        [step.url, step.retries, sessionId],
      );
    });
  }

  finish({ sessionId, status, error, answer, data, sites, usage, artifacts }: RunOutcome): Promise<void> {
    return this.end(
      sessionId,
      { status, error: error?.error ?? null, ended_at: now() },
      { answer, data: data as object, sites, usage, artifacts },
    );
  }

  /** Ends a session whose run can no longer do so itself. One that has ended stays as it is. */
  cancel(sessionId: string, reason: string): Promise<void> {
    return this.end(sessionId, { status: 'cancelled', error: reason, ended_at: now() });
  }

  /** Passes a session, and earlier tries at the same goal, through `redact`, and leaves no trace of the old text. */
  async scrub(sessionId: string, redact: (text: string) => string): Promise<void> {
    const changed = await this.database.write(async ({ manager }) => {
      const own = await manager.findOneBy(Sessions, { session_id: sessionId });
      if (!own) return false;
      const sessions = redact(own.goal) === own.goal ? [own] : await manager.findBy(Sessions, { goal: own.goal });
      let any = false;
      const redacted = <Fields>(fields: Fields): Fields | undefined => {
        const next = mapStrings(fields, redact);
        if (isDeepStrictEqual(fields, next)) return undefined;
        any = true;
        return next;
      };
      for (const { session_id, goal, current_url, error, metadata } of sessions) {
        const { answer, data } = metadata;
        const next = redacted({ goal, current_url, error, answer, data });
        if (next) {
          const { answer: nextAnswer, data: nextData, ...columns } = next;
          await manager.update(
            Sessions,
            { session_id },
            { ...columns, metadata: { ...metadata, answer: nextAnswer, data: nextData } },
          );
        }
        for (const { id, observation, action, thought, action_result } of await manager.findBy(Steps, { session_id })) {
          const columns = redacted({ observation, action, thought, action_result });
          if (columns) await manager.update(Steps, { id }, columns);
        }
      }
      return any;
    });
    if (changed) await this.database.purge();
  }

  /** Newest first, each with its number of steps. */
  list({ status, limit }: { status?: string; limit: number }): Promise<(StoredSession & { steps: number })[]> {
    return this.database.read(async ({ manager }) => {
      const query = manager
        .createQueryBuilder(Sessions, 'session')
        .addSelect('(SELECT COUNT(*) FROM steps WHERE steps.session_id = session.session_id)', 'steps')
        .where(status ? { status } : {})
        .orderBy('session.started_at', 'DESC')
        .limit(limit);
      const { entities, raw } = await query.getRawAndEntities<{ steps: number }>();
      return entities.map((session, index) => ({ ...session, steps: raw[index]?.steps ?? 0 }));
    });
  }

  /** The session with this id, or the only one whose id begins so. */
  async find(prefix: string): Promise<StoredSession> {
    const matches = await this.database.read(({ manager }) =>
      manager.find(Sessions, {
        where: { session_id: Between(prefix, prefix + LAST_CHARACTER) },
        order: { session_id: 'ASC' },
        take: MAX_LISTED_MATCHES,
      }),
    );
    const [first, second] = matches;
    if (!first) throw new BrowserError('NOT_FOUND', `Session not found: ${prefix}. The sessions command lists them.`);
    if (!second || first.session_id === prefix) return first;
    const ids = matches.map(({ session_id }) => session_id).join(', ');
    throw new BrowserError('INVALID_INPUT', `Several sessions begin with "${prefix}": ${ids}. Give more of the id.`);
  }

  steps(sessionId: string): Promise<StoredStep[]> {
    return this.database.read(({ manager }) =>
      manager.find(Steps, { where: { session_id: sessionId }, order: { step_number: 'ASC', id: 'ASC' } }),
    );
  }

  count(status?: string): Promise<number> {
    return this.database.read(({ manager }) => manager.countBy(Sessions, status ? { status } : {}));
  }

  /** Deletes the sessions with a status, or all. Those that are running right now are kept. */
  async clear(status?: string): Promise<{ deleted: number; kept: number }> {
    const counts = await this.database.write(async (source) => {
      const live = (status ?? 'running') === 'running' ? (await runningIn(source)).filter(isAlive) : [];
      const doomed =
        'FROM sessions WHERE (?1 IS NULL OR status = ?1) AND session_id NOT IN (SELECT value FROM json_each(?2))';
      const values = [status ?? null, JSON.stringify(live.map(({ session_id }) => session_id))];
      const [{ deleted }] = await source.query(`SELECT COUNT(*) AS deleted ${doomed}`, values);
      await source.query(`DELETE FROM steps WHERE session_id IN (SELECT session_id ${doomed})`, values);
      await source.query(`DELETE ${doomed}`, values);
      return { deleted, kept: live.length };
    });
    if (counts.deleted > 0) await this.database.purge();
    return counts;
  }

  /** Reads the whole file, and throws if it is corrupt. */
  check(): Promise<void> {
    return this.database.check();
  }

  /** A final state is final. */
  private async end(
    sessionId: string,
    ending: Pick<StoredSession, 'status' | 'error' | 'ended_at'>,
    more: StoredSession['metadata'] = {},
  ): Promise<void> {
    await this.database.write(async ({ manager }) => {
      const session = await manager.findOneBy(Sessions, { session_id: sessionId, status: 'running' });
      if (!session) return;
      await manager.update(
        Sessions,
        { session_id: sessionId },
        { ...ending, metadata: { ...session.metadata, ...more } },
      );
    });
  }

  /** A killed process cannot end its session, so the next one to open the file does, at the time of the last step. */
  private async cancelOrphans(): Promise<void> {
    for (const session of await this.database.read(runningIn)) {
      if (isAlive(session) !== false) continue;
      const last = (await this.steps(session.session_id)).at(-1);
      const ended_at = (last?.timestamp ?? session.started_at) + (last?.action_result.durationMs ?? 0) / 1000;
      await this.end(session.session_id, { status: 'cancelled', error: 'Its process was killed.', ended_at });
    }
  }
}
