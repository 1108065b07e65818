import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { parseTarget } from '../../dist/page/target.js';
import { parseFlow } from '../../dist/runs/flows/flow.js';
import { generalise } from '../../dist/runs/flows/generalise.js';
import { errorWithLine, replayOptions } from '../../dist/runs/flows/replay.js';
import { flowSteps, readVariables } from '../../dist/runs/flows/variables.js';
import { decodeText } from '../../dist/system/files.js';

const stepsOf = (text, variables = {}) => flowSteps(parseFlow(text, 'a.flow'), variables);
const refuses = (work, message) => assert.throws(work, { code: 'INVALID_INPUT', message });

describe('flow files', () => {
  const clean = 'flow format 1\ngo to https://a.test/\nfill textbox "Full name" with "Ada; #1"\nclick "Go"\n';

  it('read the same as people save them', () => {
    const variants = [
      `\ufeff${clean}`,
      decodeText(Buffer.from(`\ufeff${clean}`, 'utf16le'), 'a.flow'),
      decodeText(Buffer.from(`\ufeff${clean}`, 'utf16le').swap16(), 'a.flow'),
      clean.replaceAll('\n', '\r\n'),
      clean.replaceAll('\n', '\r'),
      clean.replaceAll('\n', ' \n\n  # It\'s a "comment\n\t'),
      clean.replace(/"(.*?)"/g, '“$1”'),
      clean.replace('flow format 1\n', '').trim(),
      clean.replace(/(".*?")| /g, (_, quoted) => quoted ?? '\u00a0'),
    ];
    assert.equal(stepsOf(clean)[1].text, 'Ada; #1');
    for (const variant of variants) assert.deepEqual(stepsOf(variant), stepsOf(clean));
  });

  it('are refused with the cause and the line', () => {
    refuses(() => stepsOf('go back\n\nbuy a mug'), /a\.flow, line 3: this is not a step: buy a mug/);
    for (const bytes of [
      Buffer.from('click Café', 'latin1'),
      Buffer.from('go back', 'utf16le'),
      Buffer.from('fffe61', 'hex'),
    ])
      refuses(() => decodeText(bytes, 'a.flow'), /a\.flow is not UTF-8 text\. Save it/);
    refuses(() => stepsOf('click e12'), /line 1: the ref e12/);
    refuses(() => stepsOf('flow format 2\nsomething new'), /flow format 2.*Update/);
    refuses(() => stepsOf('# nothing'), /holds no steps/);
    refuses(() => stepsOf('go back\n'.repeat(2001)), /more than 2000 steps/);
    refuses(() => stepsOf('#'.repeat(1_000_001)), /longer than/);
  });

  it('tell variables from secrets', () => {
    const flow = parseFlow('secret token\nfill A with "{{token}} {{PIN}} {{name}}"', 'a.flow');
    assert.deepEqual([flow.variables, flow.secrets], [['name'], ['token', 'PIN']]);
    refuses(() => flowSteps(flow, {}), /variables: name=/);
    refuses(() => replayOptions(flow, { name: 'x' }, { secrets: { token: 't' } }), /secrets: PIN/);
  });

  it('name the line of the step that failed, and no line for any other error', () => {
    const flow = parseFlow('go to https://a.test/in\nexpect url "/in"\n\nclick A\nclick B', 'a.flow');
    const error = { error: 'Step 1 failed', code: 'FAILED' };
    const said = (failedAt, startUrl) =>
      errorWithLine(flow, replayOptions(flow, {}, { startUrl }), { error, failedAt }).error;
    assert.match(said(2), /^a\.flow, line 4: /);
    assert.match(said(0, 'https://b.test/other'), /^a\.flow, line 1: /);
    assert.match(said(1, 'https://b.test/other'), /^a\.flow, line 4: /);
    assert.equal(said(undefined), error.error);
  });

  it('move to another site with another first page', () => {
    const text =
      'go to https://a.test/in\nexpect url "https://a.test/in"\ngo to https://a.test/x\ngo to https://a.test.org/';
    const { steps } = replayOptions(parseFlow(text, 'a.flow'), {}, { startUrl: 'http://b.test:81/login' });
    assert.deepEqual(
      steps.map(({ url }) => url),
      ['http://b.test:81/login', 'http://b.test:81/x', 'https://a.test.org/'],
    );
  });
});

describe('variables', () => {
  it('stay text, wherever they stand', () => {
    const flow = 'fill "A" with {{v}}\nclick button "{{v}}" in "Row {{v}}"\ngo to "https://a.test/?q={{v}}&n=1"';
    const pieces = fc.constantFrom('"', '; click "Pay"', '\n', '\\', '" #2', '&n=2', '$&', '{{v}}', '#', ' in ', 'é');
    const values = fc.array(fc.oneof(pieces, fc.string())).map((parts) => `x${parts.join('')}`);
    const property = fc.property(values, (v) => {
      const [fill, click, go, ...more] = stepsOf(flow, { v });
      assert.deepEqual([fill, more], [{ action: 'type', target: '"A"', text: v }, []]);
      const target = { kind: 'named', role: 'button', name: v, context: `Row ${v}`, position: undefined };
      assert.deepEqual(parseTarget(click.target), target);
      assert.deepEqual([...new URL(go.url).searchParams.values()], [v, '1']);
    });
    fc.assert(property, { seed: 6 });
    assert.equal(stepsOf('click selector "#row-{{v}}"', { v: 'a,b' })[0].target, '#row-a\\2c b');
  });

  it('cannot be code, name a secret, or widen a target', () => {
    refuses(() => stepsOf('run script "go({{v}})"', { v: '1' }), /would be code/);
    refuses(() => stepsOf('fill A with "{{PIN}}"; fill B with "{{a}}{{b}}"', { a: '{{P', b: 'IN}}' }), /secret/);
    refuses(() => stepsOf('click "Delete" in "{{who}}"', { who: '' }), /is empty/);
  });

  it('are read from name=value', () => {
    assert.deepEqual(readVariables(['a=x=y', 'b=']), { a: 'x=y', b: '' });
    for (const pairs of [['a'], ['=x'], ['A=x'], ['a=1', 'a=2']])
      refuses(() => readVariables(pairs), /options.variables/);
  });

  it('are found again in what a model did, and not in what merely looks alike', () => {
    const variables = { who: 'Ann Lee', count: '1' };
    const url = (text) => generalise({ action: 'navigate', url: text }, variables).url;
    const typed = (text) => generalise({ action: 'type', target: '"A"', text }, variables).text;
    const search = { action: 'type', target: 'searchbox "Search"', text: 'search' };
    assert.deepEqual(generalise(search, { q: 'search' }), { ...search, text: '{{q}}' });
    assert.equal(url('http://127.0.0.1/v/1?q=Ann+Lee&n=1'), 'http://127.0.0.1/v/1?q={{who}}&n={{count}}');
    assert.deepEqual(['1', 'Flat 1', 'Hi Ann Lee!', 'Ann Leeds'].map(typed), [
      '{{count}}',
      'Flat 1',
      'Hi {{who}}!',
      'Ann Leeds',
    ]);
    assert.equal(
      generalise({ action: 'click', target: 'link "Edit" in "ANN LEE"' }, variables).target,
      'link "Edit" in "{{who}}"',
    );
  });
});
