/**
 * SQLite for TypeORM: through sqlite3 wherever its binary loads, and otherwise through `node:sqlite`. TypeORM has a
 * driver for neither, but its `expo` driver takes any object with the few methods of expo-sqlite that are below.
 */
import { createRequire } from 'node:module';
import type { SQLInputValue } from 'node:sqlite';
import { promisify } from 'node:util';
import type { DataSourceOptions } from 'typeorm';

interface Connection {
  all(sql: string, values: SQLInputValue[]): Promise<unknown[]>;
  close(): Promise<void>;
}

interface Driver {
  name: 'sqlite3' | 'node:sqlite';
  open(path: string): Promise<Connection>;
}

/** SQLite's result codes that the store tells apart. */
export const RESULT_CODES = { busy: 5, corrupt: 11, notADatabase: 26 } as const;

/** What is used of sqlite3. The package is optional, so its own types may be missing when this is compiled. */
type Sqlite3Database = new (
  path: string,
  opened: (error: Error | null) => void,
) => {
  configure(option: 'busyTimeout', ms: number): void;
  all(sql: string, values: SQLInputValue[], done: (error: Error | null, rows: unknown[]) => void): void;
  close(done: (error: Error | null) => void): void;
};

function sqlite3Driver(): Driver {
  const { Database }: { Database: Sqlite3Database } = createRequire(import.meta.url)('sqlite3');
  return {
    name: 'sqlite3',
    async open(path) {
      const { promise, resolve, reject } = Promise.withResolvers<void>();
      const database = new Database(path, (error) => (error ? reject(error) : resolve()));
      await promise;
      database.configure('busyTimeout', 0);
      return { all: promisify(database.all.bind(database)), close: promisify(database.close.bind(database)) };
    },
  };
}

const builtInDriver: Driver = {
  name: 'node:sqlite',
  async open(path) {
    const database = new (await import('node:sqlite')).DatabaseSync(path);
    return { all: async (sql, values) => database.prepare(sql).all(...values), close: async () => database.close() };
  },
};

function chooseDriver(): Driver {
  try {
    return sqlite3Driver();
  } catch {
    // Its binary comes from an install script, which npm 12 and pnpm do not run, and may have to be compiled.
    return builtInDriver;
  }
}

const driver = chooseDriver();
export const DRIVER_NAME = driver.name;

/** The primary result code of an error from either driver, also after TypeORM has wrapped it. */
export function resultCodeOf(error: unknown): number {
  const { errcode, errno } = Object(error) as { errcode?: number; errno?: number };
  return (errcode ?? errno ?? 0) & 0xff;
}

/**
 * Neither driver is left to wait for a lock: `node:sqlite` would block the event loop, and sqlite3 one of Node's four
 * worker threads. Each statement goes through `whenUnlocked` instead.
 */
export function connectionOptions(
  path: string,
  whenUnlocked: <Value>(attempt: () => Promise<Value>) => Promise<Value>,
): DataSourceOptions {
  async function openDatabaseAsync(): Promise<object> {
    const connection = await driver.open(path);
    const all = (sql: string, values: SQLInputValue[] = []): Promise<unknown[]> =>
      whenUnlocked(() => connection.all(sql, values));
    return {
      runAsync: all,
      closeAsync: connection.close,
      prepareAsync: (sql: string) => ({
        async executeAsync(values?: SQLInputValue[]) {
          const rows = await all(sql, values);
          const [inserted] = sql.startsWith('INSERT') ? await all('SELECT last_insert_rowid() AS lastInsertRowId') : [];
          return { ...(inserted as object), getAllAsync: () => rows };
        },
        finalizeAsync() {},
      }),
    };
  }
  return { type: 'expo', database: path, driver: { openDatabaseAsync } };
}
