import { chmodSync, statSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { DataSource } from 'typeorm';
import { BrowserError, messageOf } from '../../errors.js';
import { option } from '../../options.js';
import { makePrivateFolder } from '../../system/settings.js';
import { connectionOptions, RESULT_CODES, resultCodeOf } from './driver.js';
import { databasePath } from './records.js';
import { MIGRATIONS, Sessions, Steps } from './schema.js';

const BUSY_TIMEOUT_MS = 30_000;
const BUSY_POLL_MS = 20;
/** A check reads the whole file, so a larger one is checked only before a migration, and by `doctor`. */
const ALWAYS_CHECKED_BYTES = 16_000_000;

const sqliteError = (errcode: number, message: string): Error => Object.assign(new Error(message), { errcode });

function explain(error: unknown, path: string): BrowserError {
  if (error instanceof BrowserError) return error;
  const cause = messageOf(error);
  const code = resultCodeOf(error);
  const message =
    code === RESULT_CODES.corrupt || code === RESULT_CODES.notADatabase
      ? `The session database ${path} is corrupt (${cause}). It was left as it is. Move it aside to start a new one`
      : `Cannot use the session database ${path} (${cause}). Fix that, set PRAISONAI_HOME to another folder`;
  return new BrowserError('ENVIRONMENT', `${message}, or run with ${option('record', false)}.`, { cause: error });
}

async function whenUnlocked<Value>(attempt: () => Promise<Value>): Promise<Value> {
  const giveUpAt = Date.now() + BUSY_TIMEOUT_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (resultCodeOf(error) !== RESULT_CODES.busy || Date.now() > giveUpAt) throw error;
      await sleep(Math.random() * BUSY_POLL_MS);
    }
  }
}

/** The one connection that a process has to a file, used by one caller at a time. */
export class Database {
  private static readonly open = new Map<string, Database>();
  private readonly source: DataSource;
  private readonly oneAtATime = pLimit(1);
  private readonly ready: Promise<void>;
  private users = 0;

  private constructor(readonly path: string) {
    this.source = new DataSource({
      ...connectionOptions(path, whenUnlocked),
      entities: [Sessions, Steps],
      migrations: MIGRATIONS,
    });
    this.ready = this.prepare();
  }

  static async acquire(home: string): Promise<Database> {
    const path = databasePath(makePrivateFolder(home));
    const database = Database.open.get(path) ?? new Database(path);
    Database.open.set(path, database);
    database.users++;
    try {
      await database.ready;
      return database;
    } catch (error) {
      await database.release();
      throw explain(error, path);
    }
  }

  async release(): Promise<void> {
    if (--this.users > 0) return;
    Database.open.delete(this.path);
    if (this.source.isInitialized) await this.oneAtATime(() => this.source.destroy());
  }

  read<Value>(work: (source: DataSource) => Promise<Value>): Promise<Value> {
    return this.oneAtATime(() => work(this.source)).catch((error: unknown) =>
      Promise.reject(explain(error, this.path)),
    );
  }

  /** A transaction that takes the write lock first: one that began by reading could not wait for it. */
  write<Value>(work: (source: DataSource) => Promise<Value>): Promise<Value> {
    return this.read(async (source) => {
      await source.query('BEGIN IMMEDIATE');
      try {
        const value = await work(source);
        await source.query('COMMIT');
        return value;
      } catch (error) {
        // SQLite has already rolled back after some errors, such as a full disk.
        await source.query('ROLLBACK').catch(() => {});
        throw error;
      }
    });
  }

  /** Leaves no trace of changed or deleted rows, in the file or in its write-ahead log. */
  purge(): Promise<void> {
    return this.read(async (source) => {
      // secure_delete is not enough: a row that once moved between pages can leave a copy behind.
      await source.query('VACUUM');
      await whenUnlocked(async () => {
        const [{ busy }] = await source.query('PRAGMA wal_checkpoint(TRUNCATE)');
        if (busy) throw sqliteError(RESULT_CODES.busy, 'another program is reading it');
      });
    });
  }

  check(): Promise<void> {
    return this.read(async (source) => {
      const [{ quick_check: verdict }] = await source.query('PRAGMA quick_check(1)');
      if (verdict !== 'ok') throw sqliteError(RESULT_CODES.corrupt, String(verdict).replace(/\s+/g, ' '));
    });
  }

  private async prepare(): Promise<void> {
    const { source, path } = this;
    const size = statSync(path, { throwIfNoEntry: false })?.size;
    // SQLite gives its log files the mode of this one.
    if (size === undefined) writeFileSync(path, '', { flag: 'a', mode: 0o600 });
    await source.initialize();
    const [{ user_version: version }] = await source.query('PRAGMA user_version');
    const outdated = version < MIGRATIONS.length;
    if (outdated || (size ?? 0) <= ALWAYS_CHECKED_BYTES) await this.check();
    if (outdated) chmodSync(path, 0o600);
    await source.query('PRAGMA journal_mode = WAL');
    await source.query('PRAGMA synchronous = NORMAL');
    if (!outdated) return;
    await this.write(async () => {
      await source.runMigrations({ transaction: 'none' });
      await source.query(`PRAGMA user_version = ${MIGRATIONS.length}`);
    });
  }
}
