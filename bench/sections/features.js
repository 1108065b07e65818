// The page actions through each of our ways in, on small and large pages.
import { expectText, interleave, Samples } from '../support/samples.js';
import { batch, launch, ourCli, ourLibrary, ourMcp } from '../tools/ours.js';
import { flow, ourBatch, sawResult } from '../work/flow.js';
import { startAll } from '../work/start.js';
import { PAGES, visit } from '../work/visit.js';
import { msOf, verdict } from './verdicts.js';

const EXTENSION_LIMIT = 1.5;

const WAYS = {
  cli: ({ workspace }) => ourCli(workspace),
  mcp: ({ workspace }) => ourMcp(workspace),
  library: ({ workspace }) => ourLibrary(workspace),
  extension: ({ workspace, site }) =>
    ourLibrary(workspace, {
      name: 'our extension',
      engine: 'extension',
      profile: 'default',
      prepare: (cli) => launch(cli, site.urls.signup),
    }),
  playwright: ({ workspace }) => ourLibrary(workspace, { name: 'our Playwright engine', engine: 'playwright' }),
};

/** The actions that a visit leaves out, each with what its result must hold. */
function readings(page) {
  const { bottom } = PAGES[page];
  return [
    ['snapshot --find', { action: 'snapshot', find: bottom }, bottom, 'No text matches'],
    ['content', { action: 'content' }, PAGES[page].top],
  ];
}

function expectReading(text, wanted, unwanted) {
  expectText(text, wanted);
  if (unwanted && text.includes(unwanted)) throw new Error(text.slice(0, 200));
}

async function timePage(way, page, url, samples) {
  await visit(way, page, url, samples);
  const steps = readings(page);
  for (const [work, action, ...expected] of steps) {
    await samples.time(
      way.name,
      `${page}: ${work}`,
      () => way.perform(action),
      (text) => expectReading(text, ...expected),
    );
  }
  if (!way.cli) return;
  const actions = [
    { action: 'navigate', url },
    { action: 'snapshot', full: true },
    ...steps.map(([, action]) => action),
  ];
  const work = `${page}: navigate, --full, --find and content in one process`;
  await samples.time(
    'our batch',
    work,
    () => batch(way.cli, actions),
    (text) => expectText(text, PAGES[page].bottom),
  );
}

/** One verdict for each action, on its time over all the pages. Both sides are the library. */
function extensionVerdicts(samples, pages) {
  const actions = ['navigate', 'snapshot', 'snapshot --full', 'screenshot', 'type', 'click'];
  const groups = [['flow', ['flow']], ...actions.map((action) => [action, pages.map((page) => `${page}: ${action}`)])];
  return groups.map(([name, works]) =>
    verdict(`${name} through the extension`, `At most ${EXTENSION_LIMIT}× the time through CDP`, () => {
      const ratios = works.map((work) => msOf(samples, 'our extension', work) / msOf(samples, 'our library', work));
      const mean = ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
      const worst = Math.max(...ratios);
      const spread = works.length > 1 ? `; worst ${worst.toFixed(2)}× (${works[ratios.indexOf(worst)]})` : '';
      return [`${mean.toFixed(2)}×${spread}`, mean <= EXTENSION_LIMIT];
    }),
  );
}

export async function features(context) {
  const { site, options, selected, progress } = context;
  const pages = selected('pages', Object.keys(PAGES));
  const chosen = selected('tools', Object.keys(WAYS)).map((key) => WAYS[key](context));
  const { started: ways, skipped, ourFailures } = await startAll(chosen, context);
  const samples = new Samples();
  const { signup } = site.urls;
  for (let round = 0; round < options.rounds; round++) {
    await interleave(ways, round, async (way) => {
      await samples.time(way.name, 'flow', () => flow(way, signup), sawResult);
      if (way.cli) await samples.time('our batch', 'flow', () => batch(way.cli, ourBatch(signup)), sawResult);
    });
    for (const page of pages) {
      progress(`round ${round + 1} of ${options.rounds}, ${page}`);
      await interleave(ways, round, (way) => timePage(way, page, site.urls[page], samples));
    }
  }
  return {
    figures: { times: samples.figures, skipped },
    verdicts: extensionVerdicts(samples, pages),
    wrong: [...samples.wrong(), ...ourFailures],
    markdown: ['### Each way in', ...skipped, samples.table(), samples.wrongTable()].join('\n\n'),
  };
}
