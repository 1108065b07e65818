import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readData } from '../../dist/runs/bulk/data.js';
import { readGoals } from '../../dist/runs/bulk/tasks.js';
import { parseFlow } from '../../dist/runs/flows/flow.js';

describe('goals and data files', () => {
  let folder;
  before(() => {
    folder = mkdtempSync(join(tmpdir(), 'praisonai-table-'));
  });
  after(() => rmSync(folder, { recursive: true }));

  function save(content, name = 'goals.csv') {
    writeFileSync(join(folder, name), content);
    return name;
  }
  async function goalsIn(content, name) {
    const tasks = await readGoals(save(content, name), folder, assert.fail);
    return tasks.map(({ row, goal, startUrl, maxSteps }) => [row, goal, startUrl, maxSteps]);
  }

  const CLEAN = 'goal,url,max_steps\n"click ""Buy""; wait",http://a.test/,5\n"Café, please",,\n';
  const SAVED = {
    clean: CLEAN,
    'a BOM and CRLF': `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
    'bare CR': CLEAN.replaceAll('\n', '\r'),
    semicolons: 'goal;url;max_steps\n"click ""Buy""; wait";http://a.test/;5,0\nCafé, please;;\n',
    tabs: 'goal\turl\tmax_steps\nclick "Buy"; wait\thttp://a.test/\t5\nCafé, please\t\t\n',
    'other case and spacing': CLEAN.replace('goal,url,max_steps', ' Goal , URL, Max Steps'),
    'blank rows': `\n${CLEAN.replaceAll('\n', '\n,,\n  \n')}`,
    'a title': `"Q3 goal list,,\nsep=,\n\n${CLEAN}`,
    'trailing separators': CLEAN.replaceAll('\n', ',,\n'),
    'a repeated header': CLEAN.replace('"Café', 'Goal,URL,max_steps\n"Café'),
    'a code fence': `\`\`\`csv\n${CLEAN}\`\`\`\n`,
    'no-break spaces': CLEAN.replaceAll(' ', '\u00a0'),
    'JSON Lines':
      '{"Goal":"click \\"Buy\\"; wait","url":"http://a.test/","max_steps":5}\r\n\r\n{"goal":"Café, please","url":null}',
  };
  for (const [form, content] of Object.entries(SAVED)) {
    it(`reads ${form}`, async () => {
      assert.deepEqual(await goalsIn(content), [
        [1, 'click "Buy"; wait', 'http://a.test/', 5],
        [2, 'Café, please', undefined, undefined],
      ]);
    });
  }

  it('takes each line whole when there is one column, and keeps line breaks inside quotes', async () => {
    const goals = await goalsIn('goal\nclick "A"; Find a, b\n"one\r\ntwo ""2"""\nlast\n');
    assert.deepEqual(
      goals.map(([, goal]) => goal),
      ['click "A"; Find a, b', 'one\ntwo "2"', 'last'],
    );
  });

  const REFUSED = [
    ['goal,url\nFind a, b,http://a.test\n', /line 2: there are more cells/],
    ['goal,url\n"two\nlines",\nTotal: 1 row\n', /line 4: there are fewer cells/],
    ['goal,url\nfine,\n"open,\nnext,\n', /line 3: a quote is not closed/],
    ['goal,url\n"open,\nclick "Save",\n', /line 2: a quote is not closed/],
    ['Title\n\ngoal,url\n,http://a.test\n', /line 4: the goal is empty/],
    ['goal,Goal\na,b\n', /line 1: two columns are named "goal"/],
    ['goal;max_steps\na;1.000\n', /line 2: max_steps is "1.000"/],
    ['task,url\na,b\n', /no header line that names "goal"/],
    ['goal\n', /has no rows/],
    ['{"goal":"a"}\n{"goal":\n', /line 2: this is not valid JSON/],
    ['{"goal":"a"}\n{"url":"b"}\n', /line 2: there is no "goal"/],
    ['{"goal":"a","id":12345678901234567890}', /line 1: the number in "id" has too many digits/],
    ['[{"goal":"a"}]', /is one JSON list/],
    [Buffer.from('goal\nCafé\n', 'latin1'), /is not UTF-8/],
    ['PK\x03\x04\x14\0', /is a workbook.*CSV UTF-8/],
    [`goal\n${'a\n'.repeat(9_000_000)}`, /more than 1000000 lines/],
    ['{"goal":"a"}\n'.repeat(1_400_000), /line 100001: the file has more than 100000 rows/],
    [`goal\n${'a\n'.repeat(100_001)}`, /line 100002: the file has more than 100000 rows/],
  ];
  for (const [content, message] of REFUSED) {
    it(`refuses a file where ${message.source}`, () =>
      assert.rejects(goalsIn(content), { code: 'INVALID_INPUT', message }));
  }

  it('reads a legacy encoding that is named, unless the file has a byte order mark', async () => {
    const read = async (bytes, encoding) => (await readGoals(save(bytes), folder, assert.fail, { encoding }))[0].goal;
    const western = Buffer.from('goal\nCaf\xe9 \x80\n', 'latin1');
    assert.equal(await read(western, 'windows-1252'), 'Café €');
    assert.equal(await read(Buffer.from('goal\n\x93\x8c\x8b\x9e\n', 'latin1'), 'shift_jis'), '東京');
    assert.equal(await read('\ufeffgoal\nCafé\n', 'windows-1252'), 'Café');
    await assert.rejects(read(western), /not UTF-8.*options.encoding: windows-1252/);
    await assert.rejects(read(western, 'ansi'), /Unknown encoding: ansi/);
  });

  it('names the columns that it ignores', async () => {
    const warnings = [];
    await readGoals(save('goal,link\na,b\n'), folder, (text) => warnings.push(text));
    assert.match(warnings.join(), /Ignored columns in goals.csv: link\./);
  });

  describe('for a flow', () => {
    const flow = parseFlow('fill Name with "{{fullName}}"\nfill Zip with "{{zip_code}}"', 'join.flow');
    const read = (content, given = {}) => readData(flow, given, save(content, 'data.csv'), folder);

    it('keeps values as text, and matches columns to variables loosely', async () => {
      const [{ steps, id }] = await read('ID;Zip Code;FULLNAME;notes\nx7;00123;"A""; click ""Pay";any\n');
      assert.deepEqual([id, ...steps.map(({ text }) => text)], ['x7', 'A"; click "Pay', '00123']);
    });

    it("keeps a single column's value that is the same as its heading, and says so", async () => {
      const warnings = [];
      const file = save('fullname\nAda\nFullname\nBo\n', 'data.csv');
      const tasks = await readData(flow, { zip_code: '9' }, file, folder, { warn: (text) => warnings.push(text) });
      assert.deepEqual(
        tasks.map(({ steps }) => steps[0].text),
        ['Ada', 'Fullname', 'Bo'],
      );
      assert.match(warnings.join(), /line 3 repeats the header/);
    });

    it('takes the remaining values from --var', async () => {
      const [{ steps }] = await read('fullname\nAda\n', { zip_code: '9' });
      assert.equal(steps[1].text, '9');
    });

    it('refuses a missing column, and a value that is given twice', async () => {
      await assert.rejects(read('People\nfullname,zip\nA,1\n'), /line 2: the header has no column "zip_code"/);
      await assert.rejects(
        read('fullname,zip_code\nA,1\n', { zip_code: '9' }),
        /both a `options.variables` and a column/,
      );
    });
  });
});
