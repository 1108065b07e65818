import assert from 'node:assert/strict';
import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { Journal } from '../../dist/runs/bulk/journal.js';

const tasksFor = (...goals) => goals.map((goal, index) => ({ row: index + 1, goal, identity: goal }));
const resultFor = ({ row, goal }, status = 'completed') => ({
  row,
  status,
  success: status === 'completed',
  answer: goal,
});

describe('the results journal', () => {
  let folder;
  let output;
  beforeEach(() => {
    folder = mkdtempSync(join(tmpdir(), 'praisonai-journal-'));
    output = join(folder, 'out.jsonl');
  });
  afterEach(() => rmSync(folder, { recursive: true }));

  /** Leaves `a` completed, `b` failed, `c` in flight and the second `a` untouched. */
  function crash() {
    const tasks = tasksFor('a', 'b', 'c', 'a');
    const journal = new Journal(output, tasks, {});
    for (const task of tasks.slice(0, 3)) journal.start(task, `session-${task.goal}`);
    journal.finish(tasks[1], resultFor(tasks[1], 'failed'));
    journal.finish(tasks[0], resultFor(tasks[0]));
    journal.close();
  }
  function resume(tasks = tasksFor('a', 'b', 'c', 'a'), retry = []) {
    const journal = new Journal(output, tasks, { resume: true, retry });
    journal.close();
    return tasks.map((task) => journal.earlier.get(task)?.status);
  }
  const written = () => readFileSync(output, 'utf8').split('\n').filter(Boolean).map(JSON.parse);

  it('tells finished, interrupted and untouched rows apart, however often it is resumed', () => {
    crash();
    for (const _ of [1, 2]) assert.deepEqual(resume(), ['completed', 'failed', 'interrupted', undefined]);
    assert.deepEqual(
      written().map(({ row, session_id }) => [row, session_id]),
      [
        [3, 'session-c'],
        [2, undefined],
        [1, undefined],
      ],
    );
    assert.equal(statSync(`${output}.journal`).mode & 0o777, 0o600);
  });

  it('mends a results file that was cut at any byte', () => {
    crash();
    const whole = readFileSync(output);
    const journal = readFileSync(`${output}.journal`);
    for (let length = 0; length < whole.length; length += 7) {
      writeFileSync(`${output}.journal`, journal);
      writeFileSync(output, whole.subarray(0, length));
      resume();
      assert.equal(written().length, 3);
    }
  });

  it('takes a row whose result was half written for interrupted', () => {
    crash();
    truncateSync(`${output}.journal`, statSync(`${output}.journal`).size - 5);
    truncateSync(output, readFileSync(output, 'utf8').indexOf('\n') + 1);
    assert.deepEqual(resume(), ['interrupted', 'failed', 'interrupted', undefined]);
  });

  it('knows rows after they were sorted and added to', () => {
    crash();
    assert.deepEqual(resume(tasksFor('new', 'c', 'b', 'a')), [undefined, 'interrupted', 'failed', 'completed']);
    assert.deepEqual(
      written().map(({ row }) => row),
      [2, 3, 4],
    );
  });

  it('drops only the results that are to be tried again, and lets those rows be corrected', () => {
    crash();
    assert.throws(() => resume(tasksFor('a', 'B', 'c')), /Row 2 .* changed or removed.* `options.retry: failed`/);
    assert.deepEqual(resume(tasksFor('a', 'B', 'c'), ['failed']), ['completed', undefined, 'interrupted']);
    assert.equal(written().length, 2);
  });

  it('never overwrites earlier results, an edited file or a stranger', () => {
    crash();
    assert.throws(() => new Journal(output, tasksFor('a'), {}), /Add `options.resume`/);
    appendFileSync(output, 'my note\n');
    const before = readFileSync(output, 'utf8');
    assert.throws(() => resume(), /was changed after the run/);
    rmSync(`${output}.journal`);
    assert.throws(() => resume(), /already exists, and has no journal/);
    assert.equal(readFileSync(output, 'utf8'), before);
  });

  it('refuses an output that is not a plain file', () => {
    mkdirSync(output, { recursive: true });
    assert.throws(() => resume(), /not a plain file/);
  });

  it('refuses a damaged journal', () => {
    crash();
    appendFileSync(`${output}.journal`, 'rubbish\n');
    assert.throws(() => resume(), /damaged at line 7/);
  });

  it('refuses a file that another run is writing, until that run ends', () => {
    const other = new Journal(output, tasksFor('a'), {});
    assert.throws(() => resume(), /Another run is writing/);
    other.close();
    assert.deepEqual(resume(tasksFor('a')), [undefined]);
  });

  it('writes CSV with one header, in which an answer cannot be a formula', () => {
    output = join(folder, 'out.csv');
    const tasks = tasksFor('=1+1', 'two\nlines');
    for (const task of tasks) {
      const journal = new Journal(output, tasks, { resume: true });
      journal.finish(task, resultFor(task));
      journal.close();
    }
    assert.deepEqual(
      parse(readFileSync(output), { columns: true }).map(({ answer }) => answer),
      ["'=1+1", 'two\nlines'],
    );
  });
});
