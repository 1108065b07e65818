import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createCli, freePort } from '../support/cli.js';
import { done, shownIn, startModel } from '../support/model.js';
import { startSite } from '../support/site.js';

const ENGINES = ['extension', 'cdp', 'playwright', 'hybrid'];
const ADVICE = {
  extension: 'These options require --engine cdp (or playwright/hybrid).',
  playwright: 'These options require --engine cdp.',
  hybrid: 'These options require --engine cdp.',
};
const [WORKS, WARNS, CONTEXT] = ['works', 'is ignored, with a warning', 'is context only'];
const EVERYWHERE = [WORKS, WORKS, WORKS, WORKS];
const CDP_ONLY = [WARNS, WORKS, WARNS, WARNS];

/** Each row has its cell for each engine, and tells from the runs whether the option took effect. */
const MATRIX = {
  goal: [EVERYWHERE, ({ full }) => shownIn(full.requests[0]).includes('Save the draft')],
  '--model': [EVERYWHERE, ({ full }) => full.requests[0].model === 'chosen-model'],
  '--max-steps': [EVERYWHERE, ({ limited }) => limited.code === 1 && limited.requests.length === 2],
  '--url': [[CONTEXT, WORKS, WORKS, WORKS], ({ full }) => full.visited.some((url) => url.endsWith('/start'))],
  '--vision': [CDP_ONLY, ({ full }) => JSON.stringify(full.requests).includes('image_url')],
  '--screenshots': [CDP_ONLY, ({ full }) => full.files.some((name) => /\.(png|jpe?g)$/.test(name))],
  '--record-video': [
    CDP_ONLY,
    ({ full }) => /📹 Recording to:/.test(full.output) && full.files.includes('recording.webm'),
  ],
  // With no retries, the selector that matches nothing does not fall back to the Save button.
  '--max-retries': [CDP_ONLY, ({ full }) => !full.reports.includes('saved')],
  // The display in the environment does not exist, so a browser that opened a window could not have started.
  '--headless': [[WARNS, WORKS, WORKS, WORKS], ({ full, engine }) => engine !== 'extension' && full.code === 0],
  '--extension': [CDP_ONLY, ({ full }) => full.reports.includes('extension')],
  '--no-record': [EVERYWHERE, ({ goals }) => goals.includes('Keep scrolling') && !goals.includes('Save the draft')],
  '--debug': [
    EVERYWHERE,
    ({ full, limited }) => /Asking the model/.test(full.output) && !/Asking/.test(limited.output),
  ],
  '--verbose': [EVERYWHERE, ({ limited }) => limited.output.includes('Why: To see more')],
  '--timeout': [EVERYWHERE, ({ late }) => late.code === 3],
};

for (const [column, engine] of ENGINES.entries()) {
  describe(`run --engine ${engine}`, function () {
    this.timeout(120_000);
    const runs = { engine };
    let cli;
    let site;
    let model;

    before(async () => {
      [site, model] = await Promise.all([startSite(), startModel()]);
      cli = createCli(model.env);
      const html = `<body style="height:9000px"><button onclick="report('saved')">Save</button>`;
      const [open, start] = [site.route('/open', html), site.route('/start', html)];
      const shots = join(cli.folder, 'shots');
      const run = async (script, args, env) => {
        model.script(...script);
        site.requests.length = 0;
        const result = await cli.run('praisonai-browser', ['run', ...args, '--engine', engine, '--url', start], {
          env,
        });
        const files = existsSync(shots) ? readdirSync(shots) : [];
        const seen = { requests: [...model.requests], visited: [...site.requests], reports: site.takeReports(), files };
        return Object.assign(result, seen);
      };
      if (engine === 'extension') {
        await cli.ok('launch', '--engine', 'extension', '--url', open, '--server-port', String(await freePort()));
      }

      const everyOption = ['--model', 'chosen-model', '--vision', '--screenshots', shots, '--record-video', '--debug'];
      everyOption.push('--max-retries', '0', '--headless', '--extension', writeExtension(cli.folder), '--no-record');
      runs.full = await run(
        [[['click', { target: '#save-button' }]], done('Saved')],
        ['Save the draft', ...everyOption],
        { BROWSER_HEADLESS: '', DISPLAY: ':987' },
      );
      const scroll = { text: 'To see more', calls: [['scroll', { direction: 'down' }]] };
      runs.limited = await run([scroll], ['Keep scrolling', '--max-steps', '2', '--max-retries', '3', '--verbose']);
      runs.late = await run([() => undefined], ['Think for ever', '--timeout', '2', '--vision']);
      runs.goals = (await cli.ok('sessions', '--json')).json.sessions.map(({ goal }) => goal);
    });
    after(async () => {
      await cli.dispose();
      site.stop();
      model.stop();
    });

    const warningIn = ({ stderr }) => /^Ignored on the .*\n.*/m.exec(stderr)?.[0];
    const warningOf = (flags) =>
      engine === 'cdp' ? undefined : `Ignored on the ${engine} engine: ${flags.join(', ')}\n   ${ADVICE[engine]}`;

    for (const [option, [cells, tookEffect]] of Object.entries(MATRIX)) {
      it(`${option} ${cells[column]}`, () => {
        assert.equal(runs.full.code, 0, runs.full.output);
        assert.equal(tookEffect(runs), cells[column] === WORKS, runs.full.output);
        assert.equal(
          warningIn(runs.full)
            ?.split(/[\s,]+/)
            .includes(option) ?? false,
          cells[column] === WARNS,
        );
        if (cells[column] === CONTEXT)
          assert.match(runs.full.stdout, /URL \(context only; extension uses the active tab\)/);
      });
    }

    it('words the warning exactly, and lists only the flags that were changed', () => {
      const ignored = Object.keys(MATRIX).filter((option) => MATRIX[option][0][column] === WARNS);
      assert.equal(warningIn(runs.full), warningOf(ignored));
      assert.equal(warningIn(runs.late), warningOf(['--vision']));
      assert.equal(warningIn(runs.limited), undefined);
    });
  });
}

function writeExtension(parent) {
  const folder = join(parent, 'my-extension');
  const scripts = [{ matches: ['http://127.0.0.1/*'], js: ['content.js'], run_at: 'document_end', world: 'MAIN' }];
  mkdirSync(folder);
  writeFileSync(join(folder, 'content.js'), "report('extension')");
  writeFileSync(
    join(folder, 'manifest.json'),
    JSON.stringify({ manifest_version: 3, name: 'Mine', version: '1', content_scripts: scripts }),
  );
  return folder;
}
