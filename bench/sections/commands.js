// The commands that are not page actions, each as a whole process.
import { statSync } from 'node:fs';
import { freePort } from '../../test/support/cli.js';
import { shownIn } from '../../test/support/model.js';
import { expectText, interleave, Samples } from '../support/samples.js';
import { command, launch } from '../tools/ours.js';
import { GOAL, LITERAL_GOAL, MODEL_SCRIPT, SUBMITTED } from '../work/flow.js';
import { STORED_SESSION, storeSteps } from '../work/history.js';

const STORED_STEPS = 100_000;

/** Answers at once with every row that it is shown, so that the time is all the product's. */
function readOrders(request) {
  const rows = [...shownIn(request).matchAll(/^(\d+)\W+(Order \d+) \|/gm)];
  const data = rows.map(([, line, order]) => ({ _line: Number(line), _value: { order } }));
  return JSON.stringify({ list: true, limit: null, data, next: null, unfinished: false });
}

function expectEqual(actual, wanted, what) {
  if (actual !== wanted) throw new Error(`${what}: ${actual}, not ${wanted}.`);
}

/** A case is `{ name, run, check }`, with `before` and `after` off the clock. */
function upkeepCases({ site, workspace }, cli, stored) {
  const fresh = workspace.ours();
  const shows = (text) => (output) => expectText(output, text);
  const ports = [];
  return [
    { name: '--help', run: () => command(cli, ['--help']), check: shows('snapshot') },
    {
      name: 'doctor',
      before: async () => ports.splice(0, 2, await freePort(), await freePort()),
      // With no bridge running it rightly exits with 1, and its report is the result.
      run: () =>
        command(cli, ['doctor', '--json', `--port=${ports[0]}`, `--server-port=${ports[1]}`]).catch(
          ({ message }) => message,
        ),
      check: shows('"summary"'),
    },
    {
      name: 'launch, until the extension is connected',
      run: () => launch(fresh, site.urls.signup),
      check: async () => expectText(await command(fresh, ['snapshot', '--engine', 'extension']), 'Full name'),
      after: () => command(fresh, ['close', '--all']),
    },
    {
      name: 'sessions, with 100,000 steps stored',
      run: () => command(stored.cli, ['sessions']),
      check: shows(stored.newestGoal),
    },
    {
      name: 'history, with 100,000 steps stored',
      run: () => command(stored.cli, ['history', STORED_SESSION]),
      check: shows('Stored'),
    },
  ];
}

function goalCases({ site, workspace: { model } }, cli) {
  const signsUp = (name, args, check) => ({
    name,
    before() {
      model.script(...MODEL_SCRIPT);
      site.signups.length = 0;
    },
    run: () => command(cli, [...args, '--engine', 'cdp', '--json']),
    check(output) {
      expectEqual(site.signups.join(), SUBMITTED, 'The site received');
      check?.(output);
    },
  });
  const literal = ['run', LITERAL_GOAL, '--url', site.urls.signup];
  const hasVideo = (output) => statSync(JSON.parse(/"[^"]*\.webm"/.exec(output)?.[0] ?? '"no video"'));
  return [
    signsUp('run, with a scripted model', ['run', GOAL, '--url', site.urls.signup]),
    signsUp('run, literal steps', [...literal, '--save', 'signup.flow']),
    signsUp('run, literal steps, --no-record', [...literal, '--no-record']),
    signsUp('run, literal steps, --record-video', [...literal, '--record-video'], hasVideo),
    signsUp('replay', ['replay', 'signup.flow']),
  ];
}

function pageCases({ site, workspace: { model } }, cli) {
  const extracts = (rows) => ({
    name: `extract, ${rows.toLocaleString('en')} rows`,
    before() {
      model.script(readOrders);
      return command(cli, ['navigate', `${site.urls.table}?rows=${rows}`]);
    },
    run: () => command(cli, ['extract', 'Every order', '[{"order": "string"}]', '--json']),
    check: (output) => expectEqual(JSON.parse(output).data.length, rows, 'Rows'),
  });
  const acts = (page, instruction, effect) => ({
    name: `act, literal, on ${page}`,
    before: () => command(cli, ['navigate', site.urls[page]]),
    run: () => command(cli, ['act', instruction]),
    check: async () => expectText(await command(cli, ['js', effect]), 'true'),
  });
  return [
    extracts(20),
    extracts(2000),
    acts('form', 'check "Check me out"', 'document.querySelector("#exampleCheck1").checked'),
    acts('big', 'click "Iterator Types"', 'location.hash.includes("iter")'),
  ];
}

export async function commands(context) {
  const { workspace, options, progress } = context;
  const [cli, storeCli] = [workspace.ours(), workspace.ours()];
  const stored = { cli: storeCli, ...(await storeSteps(storeCli.home, STORED_STEPS)) };
  const cases = [...upkeepCases(context, cli, stored), ...pageCases(context, cli), ...goalCases(context, cli)];
  const samples = new Samples();
  for (let round = 0; round < options.rounds; round++) {
    progress(`round ${round + 1} of ${options.rounds}`);
    await interleave(cases, round, async ({ name, before, run, check, after }) => {
      await before?.();
      await samples.time('our CLI', name, run, check);
      await after?.();
    });
  }
  return {
    figures: { times: samples.figures },
    wrong: samples.wrong(),
    markdown: ['### Other commands', samples.table(), samples.wrongTable()].join('\n\n'),
  };
}
