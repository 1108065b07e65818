import { DatabaseSync } from 'node:sqlite';
import { withStore } from '../../dist/runs/store/open.js';
import { databasePath } from '../../dist/runs/store/records.js';

const STEPS_PER_SESSION = 10;
export const STORED_SESSION = 'session-1-stored';

/** Fills a state folder's database with finished sessions. One statement each, as the store's own writes would take minutes. */
export async function storeSteps(home, steps) {
  await withStore(home, async () => {});
  const count = (limit) => `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${limit})`;
  using database = new DatabaseSync(databasePath(home));
  database.exec(
    `${count(steps / STEPS_PER_SESSION)}
    INSERT INTO sessions (session_id, goal, status, started_at, ended_at, metadata, engine)
    SELECT 'session-' || i || '-stored', 'Stored goal ' || i, 'completed', 1.7e9 + i, 1.7e9 + i + 1, '{}', 'cdp' FROM n;
    ${count(steps)}
    INSERT INTO steps (session_id, step_number, observation, action, action_result, timestamp)
    SELECT 'session-' || ((i - 1) / ${STEPS_PER_SESSION} + 1) || '-stored', (i - 1) % ${STEPS_PER_SESSION} + 1,
      '{"url":"http://127.0.0.1/"}', '{"action":"click","target":"e1"}',
      json_object('success', json('true'), 'description', 'click "Stored"', 'message', hex(randomblob(100))), 1.7e9 + i
    FROM n;`,
  );
  return { newestGoal: `Stored goal ${steps / STEPS_PER_SESSION}` };
}
