import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import sqlite3 from 'sqlite3';
import { databasePath, withStore } from '../../dist/runs/store/records.js';
import { createQuickCli } from '../cli/rig.js';
import { ROOT } from '../support/cli.js';

const OLD_PYTHON_FILE = `
CREATE TABLE sessions (session_id TEXT PRIMARY KEY, goal TEXT NOT NULL, status TEXT DEFAULT 'running',
  current_url TEXT, started_at REAL NOT NULL, ended_at REAL, error TEXT, metadata TEXT);
CREATE TABLE steps (id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, step_number INTEGER NOT NULL,
  observation TEXT, action TEXT, thought TEXT, timestamp REAL NOT NULL,
  FOREIGN KEY (session_id) REFERENCES sessions(session_id));
INSERT INTO sessions VALUES ('abc-1', 'Find café hours', 'completed', 'https://a.example', 1700000000.5, 1700000009, NULL, '{"k":1}'),
  ('abc-2', 'Second', 'failed', NULL, 1700000100, NULL, 'Boom', NULL);
INSERT INTO steps VALUES (1, 'abc-1', 0, '{"url":"u"}', '{"action":"click","selector":"#go"}', 'Open it', 1700000001),
  (2, 'abc-1', 1, NULL, 'not json', NULL, 1700000002);`;

describe('the session store', () => {
  let cli;
  let path;
  const write = (name) => promisify(execFile)(process.execPath, [join(ROOT, 'test/runs/writer.js'), cli.home, name]);
  const writePythonFile = async () => {
    const database = new sqlite3.Database(path);
    await promisify(database.exec.bind(database))(OLD_PYTHON_FILE);
    await promisify(database.close.bind(database))();
  };
  beforeEach(() => {
    cli = createQuickCli();
    mkdirSync(cli.home);
    path = databasePath(cli.home);
  });
  afterEach(() => rmSync(cli.folder, { recursive: true }));

  it('loses nothing when eight processes create and write it at once', async () => {
    await Promise.all(Array.from({ length: 8 }, (_, index) => write(`writer${index}`)));
    const sessions = await withStore(cli.home, (store) => store.list({ limit: 100 }));
    assert.deepEqual(
      sessions.map(({ status, steps }) => `${status} ${steps}`),
      Array(24).fill('completed 10'),
    );
    assert.equal(statSync(path).mode & 0o077, 0);
  }).timeout(180_000);

  it('keeps a final state final', async () => {
    await write('one');
    await withStore(cli.home, async (store) => {
      await store.cancel('one-a', 'Late');
      assert.equal((await store.find('one-a')).status, 'completed');
    });
  });

  it("opens the Python tool's file whole, adds to it, and clears it", async () => {
    await writePythonFile();
    const ids = async (...flags) =>
      (await cli.ok('sessions', '--json', ...flags)).json.sessions.map((each) => each.session_id);
    assert.deepEqual(await ids(), ['abc-2', 'abc-1']);
    assert.match((await cli.ok('history', 'abc-1')).stdout, /Find café hours[\s\S]*#go[\s\S]*Open it[\s\S]*not json/);
    assert.match((await cli.browser('history', 'abc')).stderr, /Several sessions/);
    await write('new');
    assert.equal((await cli.browser('clear', '--all')).code, 2);
    assert.equal((await cli.ok('clear', '-s', 'completed', '-y', '--json')).json.deleted, 4);
    assert.deepEqual(await ids('-s', 'failed'), ['abc-2']);
    assert.ok(!readFileSync(path).includes('café'));
  });

  const damages = {
    'that is no database': () => Buffer.from('These are my notes. '.repeat(500)),
    'with a damaged page': (bytes) => bytes.fill(0xff, 4096, 8192),
  };
  for (const [name, damage] of Object.entries(damages)) {
    it(`reports a file ${name}, and leaves it as it is`, async () => {
      await writePythonFile();
      const bytes = damage(readFileSync(path));
      writeFileSync(path, bytes);
      const { code, stderr } = await cli.browser('clear', '--all', '--yes');
      assert.equal(code, 2);
      assert.match(stderr, /is corrupt.*left as it is/);
      assert.ok(readFileSync(path).equals(bytes));
    });
  }
});
