// Our tool and the peers on the same pages, in turns.
import { figure, table } from '../support/markdown.js';
import { residentMb } from '../support/memory.js';
import { expectText, interleave, Samples, untilQuiet } from '../support/samples.js';
import { execute } from '../support/workspace.js';
import { agentBrowser } from '../tools/agent-browser.js';
import { devtoolsCli, devtoolsMcp } from '../tools/devtools.js';
import { batch, command, daemonPid, ourCli, ourLibrary, ourMcp } from '../tools/ours.js';
import { playwrightCli, playwrightMcp } from '../tools/playwright.js';
import { stagehand } from '../tools/stagehand.js';
import { agentBrowserBatch, flow, GOAL, MODEL_SCRIPT, ourBatch, SUBMITTED, sawResult } from '../work/flow.js';
import { firstSnapshot, startAll } from '../work/start.js';
import { visit } from '../work/visit.js';
import { isOurs, judge, whereAPeerIsAhead } from './verdicts.js';

const TOOLS = {
  cli: ourCli,
  mcp: (workspace) => ourMcp(workspace),
  library: (workspace) => ourLibrary(workspace),
  'agent-browser': agentBrowser,
  'playwright-mcp': playwrightMcp,
  'playwright-cli': playwrightCli,
  'devtools-mcp': devtoolsMcp,
  'devtools-cli': devtoolsCli,
  stagehand,
};
/** These would double the time of a run, so by default they do only the flow, in every other round. */
const SLOW = ['Playwright CLI', 'DevTools CLI'];
const COLD_BY_DEFAULT = ['cli', 'agent-browser'];
/** Work that takes little time is sampled this often in a round, as it varies most. */
const REPEATS = 3;

function flowEntrants(tools, url) {
  const entrants = tools.map((tool) => ({
    name: tool.name,
    run: () => flow(tool, url),
    repeats: tool.ours && !tool.cli,
  }));
  for (const { cli, batch: peerBatch } of tools) {
    if (cli) entrants.push({ name: 'our batch', run: () => batch(cli, ourBatch(url)), repeats: true });
    if (peerBatch)
      entrants.push({ name: 'agent-browser batch', run: () => peerBatch(agentBrowserBatch(url)), repeats: true });
  }
  return entrants;
}

async function timeSmallCommand({ name, cli }, samples) {
  await untilQuiet();
  for (let repeat = 0; repeat < REPEATS * 2; repeat++) {
    await samples.time('node -e 0', 'small command', () => execute(process.execPath, ['-e', '0'], { env: cli.env }));
    await samples.time(
      name,
      'small command',
      () => command(cli, ['pages']),
      (text) => expectText(text, '127.0.0.1'),
    );
  }
}

async function timeColdStart(create, { site, workspace, options }, samples) {
  const tool = create(workspace, options);
  workspace.defer(tool.stop);
  await samples.time(tool.name, 'cold start', () => firstSnapshot(tool, site));
  await tool.stop();
}

async function restart(tool, site) {
  await tool.stop();
  await firstSnapshot(tool, site);
}

/** The flow by `run` with a scripted model, and then by `replay`. Gives the requests that each made. */
async function modelUse({ site, workspace }) {
  const { model } = workspace;
  const cli = workspace.ours();
  const requestsOf = async (args) => {
    model.script(...MODEL_SCRIPT);
    site.signups.length = 0;
    try {
      await command(cli, [...args, '--engine', 'cdp']);
      expectText(site.signups.join(), SUBMITTED);
      return { requests: model.requests.map(({ messages, tools }) => JSON.stringify({ messages, tools })) };
    } catch (error) {
      return { error: error.message.slice(0, 200) };
    }
  };
  return {
    run: await requestsOf(['run', GOAL, '--url', site.urls.signup, '--save', 'signup.flow']),
    replay: await requestsOf(['replay', 'signup.flow']),
  };
}

async function mcpDefinitions(tools, workspace) {
  const definitions = {};
  for (const tool of tools.filter((each) => each.definitions)) {
    // Ours runs with scripts allowed, for the checks. What counts here is what it offers by default.
    const server = tool.ours ? ourMcp(workspace, []) : tool;
    if (tool.ours) await server.start();
    definitions[tool.name] = JSON.stringify(await server.definitions());
    if (tool.ours) await server.stop();
  }
  return definitions;
}

async function countTokens(texts, { run, replay }) {
  // Loaded last: a large heap slows the start of every child process.
  const { countTokens: count } = await import('gpt-tokenizer/encoding/o200k_base');
  const counted = (byName) => Object.fromEntries(Object.entries(byName).map(([name, text]) => [name, count(text)]));
  const use = ({ requests, error }) =>
    error ? { error } : { calls: requests.length, tokens: count(requests.join('')) };
  return {
    tokens: Object.fromEntries(Object.entries(texts).map(([what, byName]) => [what, counted(byName)])),
    model: { run: use(run), replay: use(replay) },
  };
}

function tokenTable(tokens, tools) {
  const rows = tools.map(({ name }) => [
    name,
    ...Object.values(tokens).map((counts) => (name in counts ? figure(counts[name]) : '')),
  ]);
  return table(
    ['Tokens (o200k)', ...Object.keys(tokens)],
    rows.filter((row) => row.slice(1).some(Boolean)),
  );
}

export async function targets(context) {
  const { site, workspace, options, selected, progress } = context;
  const chosen = selected('tools', Object.keys(TOOLS)).map((key) => ({ key, tool: TOOLS[key](workspace, options) }));
  const {
    started: tools,
    skipped,
    ourFailures,
  } = await startAll(
    chosen.map(({ tool }) => tool),
    context,
  );
  const cold = chosen.filter(({ key, tool }) => tools.includes(tool) && (options.all || COLD_BY_DEFAULT.includes(key)));
  const visitors = tools.filter(({ name }) => options.all || !SLOW.includes(name));
  const ours = tools.find(({ cli }) => cli);
  const samples = new Samples();
  const snapshots = { form: {}, big: {} };

  for (let round = 0; round < options.rounds; round++) {
    progress(`round ${round + 1} of ${options.rounds}`);
    await interleave(cold, round, ({ key }) => timeColdStart(TOOLS[key], context, samples));
    await interleave(
      flowEntrants(round % 2 === 0 ? tools : visitors, site.urls.signup),
      round,
      async ({ name, run, repeats }) => {
        for (let repeat = 0; repeat < (repeats ? REPEATS : 1); repeat++)
          await samples.time(name, 'flow', run, sawResult);
      },
    );
    if (ours) await timeSmallCommand(ours, samples);
    for (const page of selected('pages', Object.keys(snapshots))) {
      await interleave(visitors, round, async (tool) => {
        const hasFailed = () => !tool.ours && Number.isNaN(samples.of(tool.name, `${page}: snapshot`)?.ms);
        if (hasFailed()) return;
        const whole = await visit(tool, page, site.urls[page], samples);
        // A peer that cannot read a page may have lost its browser over it. It is started afresh, and spared that page.
        if (hasFailed()) await restart(tool, site);
        // The first is kept, as refs grow longer with every page that a browser has seen.
        if (whole) snapshots[page][tool.name] ??= whole;
      });
    }
  }

  progress('model use and tokens');
  const daemonMb = ours && (await residentMb(await daemonPid(ours.cli)));
  const texts = { ...snapshots, 'MCP tool definitions': await mcpDefinitions(tools, workspace) };
  const { tokens, model } = await countTokens(texts, await modelUse(context));
  const figures = { times: samples.figures, tokens, model, daemonMb, skipped };
  const columns = [...tools.map(({ name }) => name), 'our batch', 'agent-browser batch', 'node -e 0'];
  return {
    figures,
    verdicts: judge(samples, figures),
    wrong: [...samples.wrong().filter(([who]) => isOurs(who)), ...ourFailures],
    markdown: [
      '### Beside the peers',
      ...skipped,
      samples.table(columns.filter((name) => name in samples.figures)),
      tokenTable(tokens, tools),
      whereAPeerIsAhead(samples),
      samples.wrongTable(),
    ].join('\n\n'),
  };
}
