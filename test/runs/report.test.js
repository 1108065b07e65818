import assert from 'node:assert/strict';
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createQuickCli } from '../cli/rig.js';
import { done, startModel } from '../support/model.js';
import { startSite } from '../support/site.js';

describe('history --html', function () {
  this.timeout(120_000);
  let site;
  let model;
  let cli;
  let hostile;
  before(async () => {
    [site, model] = await Promise.all([startSite(), startModel()]);
    cli = createQuickCli(model.env);
    hostile = `</title></pre></p>"'><img id=escaped src=${site.origin}/leak><script>document.title='ran'</script>`;
  });
  after(async () => {
    await cli.dispose();
    site.stop();
    model.stop();
  });

  async function runGoal(goal, ...flags) {
    const label = hostile.replaceAll('<', '&lt;');
    const url = site.route('/', `<button onclick="next.hidden = false">Show</button><p id=next hidden>${label}</p>`);
    return (await cli.browser('run', goal, '--engine', 'cdp', '--url', url, '--json', ...flags)).json.session_id;
  }
  async function openReport(id, ...flags) {
    const { path } = (await cli.ok('history', id.slice(0, 8), '--html', '--json', ...flags)).json;
    await cli.ok('navigate', pathToFileURL(path).href);
    return path;
  }
  const evaluate = async (code) => JSON.parse((await cli.ok('js', `(async () => JSON.stringify(${code}))()`)).stdout);
  const texts = (selector) => evaluate(`[...document.querySelectorAll('${selector}')].map((it) => it.textContent)`);

  it('holds a whole run in one private file, in which all text stays text', async () => {
    model.script({ text: `Because ${hostile}`, calls: [['click', { target: '"Show"' }]] }, done(`Saw ${hostile}`));
    const id = await runGoal(`Look ${hostile}`, '--screenshots', 'shots', '--record-video');
    const { path } = (await cli.ok('history', id, '--html', '--json')).json;
    rmSync(join(cli.folder, 'shots'), { recursive: true });
    await cli.ok('navigate', pathToFileURL(path).href);

    assert.equal(statSync(path).mode & 0o777, 0o600);
    assert.deepEqual(await texts('.badge, h1, .verdict p, .reason'), [
      'completed',
      `Look ${hostile}`,
      `Saw ${hostile}`,
      `Because ${hostile}`,
    ]);
    assert.match((await texts('.step pre'))[1], /id=escaped/);
    assert.deepEqual(await texts('script, #escaped'), []);
    assert.match((await texts('.figures')).join(), /Tokens220200 in · 20 out/);
    assert.deepEqual(await evaluate('[...document.images].map((it) => it.naturalWidth > 0)'), [true, true]);
    assert.equal(await evaluate(`getComputedStyle(document.querySelector('.step')).display`), 'grid');
    const playing = `await Object.assign(document.querySelector('video'), { muted: true }).play().then(() => true)`;
    assert.equal(await evaluate(playing), true);

    await openReport(id);
    assert.match((await texts('main')).join(), /No screenshot: .* can no longer be read/);
  });

  it('shows why a run failed, and has a policy that would stop markup that got in', async () => {
    const path = await openReport(await runGoal('click "Show"; expect a download'), '-o', 'a/b.html');
    assert.equal(path, join(cli.folder, 'a/b.html'));
    assert.deepEqual(await texts('.badge, .step.bad h3'), ['failed', 'expect a download']);
    assert.match((await texts('.verdict.bad p')).join(), /Step 3 failed \(expect a download\)/);

    writeFileSync(path, readFileSync(path, 'utf8').replace('<header>', hostile));
    await cli.ok('refresh');
    assert.deepEqual(await evaluate(`[document.title === 'ran', Boolean(window.escaped)]`), [false, true]);
    assert.ok(!site.requests.some((url) => url.endsWith('/leak')));
  });
});
