import { EntitySchema, type MigrationInterface, type QueryRunner, type ValueTransformer } from 'typeorm';
import { isRecord } from '../../text.js';
import type { StoredSession, StoredStep } from './records.js';

/** Other tools write this file too, so a JSON column that holds anything else still opens. */
const json: ValueTransformer = {
  to: (value: unknown): string => JSON.stringify(value ?? {}),
  from(text: string | null): object {
    try {
      const value: unknown = JSON.parse(text ?? '{}');
      return isRecord(value) ? value : { value };
    } catch {
      return { value: text };
    }
  },
};

export const Sessions = new EntitySchema<StoredSession>({
  name: 'sessions',
  columns: {
    session_id: { type: 'text', primary: true },
    goal: { type: 'text' },
    status: { type: 'text' },
    current_url: { type: 'text', nullable: true },
    started_at: { type: 'real' },
    ended_at: { type: 'real', nullable: true },
    error: { type: 'text', nullable: true },
    metadata: { type: 'text', transformer: json },
    engine: { type: 'text', nullable: true },
    total_retries: { type: 'integer' },
  },
});

export const Steps = new EntitySchema<StoredStep>({
  name: 'steps',
  columns: {
    id: { type: 'integer', primary: true, generated: true },
    session_id: { type: 'text' },
    step_number: { type: 'integer' },
    observation: { type: 'text', transformer: json },
    action: { type: 'text', transformer: json },
    thought: { type: 'text', nullable: true },
    action_result: { type: 'text', transformer: json },
    success: { type: 'boolean' },
    retry_count: { type: 'integer' },
    screenshot_path: { type: 'text', nullable: true },
    timestamp: { type: 'real', nullable: true },
  },
});

/** Makes the tables, or completes those of the Python tool, whose older files lack some columns. */
class CreateSessions1767225600000 implements MigrationInterface {
  private readonly tables = {
    sessions: [
      'session_id TEXT PRIMARY KEY',
      'goal TEXT',
      "status TEXT DEFAULT 'running'",
      'current_url TEXT',
      'started_at REAL',
      'ended_at REAL',
      'error TEXT',
      'metadata TEXT',
      'engine TEXT',
      'total_retries INTEGER DEFAULT 0',
    ],
    steps: [
      'id INTEGER PRIMARY KEY AUTOINCREMENT',
      'session_id TEXT',
      'step_number INTEGER',
      'observation TEXT',
      'action TEXT',
      'thought TEXT',
      'action_result TEXT',
      'success INTEGER DEFAULT 1',
      'retry_count INTEGER DEFAULT 0',
      'screenshot_path TEXT',
      'timestamp REAL',
    ],
  };

  async up(runner: QueryRunner): Promise<void> {
    for (const [table, columns] of Object.entries(this.tables)) {
      await runner.query(`CREATE TABLE IF NOT EXISTS ${table} (${columns.join(', ')})`);
      const present: { name: string }[] = await runner.query(`PRAGMA table_info(${table})`);
      for (const column of columns.filter((each) => !present.some(({ name }) => each.startsWith(`${name} `)))) {
        await runner.query(`ALTER TABLE ${table} ADD COLUMN ${column}`);
      }
      if (table === 'steps' && present.some(({ name }) => name === 'created_at')) {
        await runner.query('UPDATE steps SET timestamp = created_at WHERE timestamp IS NULL');
      }
    }
    await runner.query('CREATE INDEX IF NOT EXISTS idx_steps_session ON steps (session_id, step_number)');
    await runner.query('CREATE INDEX IF NOT EXISTS idx_sessions_started ON sessions (started_at)');
    await runner.query('CREATE INDEX IF NOT EXISTS idx_sessions_status ON sessions (status, started_at)');
  }

  async down(): Promise<void> {
    // The tables may be older than this migration, so they stay.
  }
}

/** Append only. A migration may add to the tables but not take away, so that other versions can still use the file. */
export const MIGRATIONS = [CreateSessions1767225600000];
