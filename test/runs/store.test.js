import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { promisify } from 'node:util';
import { withStore } from '../../dist/runs/store/open.js';
import { databasePath } from '../../dist/runs/store/records.js';
import { createCli } from '../support/cli.js';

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

/** A process that may load no addon is in the position of an install that ran no scripts. */
const NODE_OPTIONS = { sqlite3: '', 'node:sqlite': '--no-addons' };
const beside = (name) => join(import.meta.dirname, name);

for (const driver of Object.keys(NODE_OPTIONS)) {
  describe(`the session store on ${driver}`, () => {
    let cli;
    let path;
    const node = (script, ...args) =>
      promisify(execFile)(process.execPath, [beside(script), cli.home, ...args], { env: cli.env });
    const write = (name) => node('writer.js', name);
    const readAll = async () => JSON.parse((await node('store-reader.js')).stdout);
    const writePythonFile = () => {
      using database = new DatabaseSync(path);
      database.exec(OLD_PYTHON_FILE);
    };
    before(async function () {
      // `npm rebuild sqlite3` gets its binary. CI does that.
      if (driver === 'sqlite3') await import('sqlite3').catch(() => this.skip());
    });
    beforeEach(() => {
      cli = createCli({ NODE_OPTIONS: NODE_OPTIONS[driver] });
      mkdirSync(cli.home);
      path = databasePath(cli.home);
    });
    afterEach(() => rmSync(cli.folder, { recursive: true }));

    it('is opened by doctor, which names the driver', async () => {
      const { stdout, stderr } = await cli.ok('doctor', 'db');
      assert.match(stdout, new RegExp(`intact \\(0 session\\(s\\), through ${driver}\\)`));
      assert.equal(stderr, '');
    });

    it('loses nothing when eight processes create and write it at once', async () => {
      await Promise.all(Array.from({ length: 8 }, (_, index) => write(`writer${index}`)));
      const sessions = await withStore(cli.home, (store) => store.list({ limit: 100 }));
      assert.deepEqual(
        sessions.map(({ status, steps }) => `${status} ${steps}`),
        Array(24).fill('completed 10'),
      );
      assert.equal(statSync(path).mode & 0o077, 0);
    }).timeout(180_000);

    it('opens the file of release 0.1.0 whole, and adds to it', async () => {
      copyFileSync(beside('release-0.1.0.db'), path);
      const asThatReleaseReadIt = JSON.parse(readFileSync(beside('release-0.1.0.json')));
      await write('new');
      const sessions = await readAll();
      assert.deepEqual(
        sessions.filter(({ goal }) => goal !== 'Write'),
        asThatReleaseReadIt,
      );
      assert.equal(sessions.length, asThatReleaseReadIt.length + 3);
    });

    it("opens the Python tool's file whole, adds to it, and clears it", async () => {
      writePythonFile();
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
        writePythonFile();
        const bytes = damage(readFileSync(path));
        writeFileSync(path, bytes);
        const { code, stderr } = await cli.browser('clear', '--all', '--yes');
        assert.equal(code, 2);
        assert.match(stderr, /is corrupt.*left as it is/);
        assert.ok(readFileSync(path).equals(bytes));
      });
    }
  });
}
