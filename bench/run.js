// npm run bench -- [SECTION…] [FLAG…]. Markdown goes to standard output, and progress to standard error.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { stopIfInterrupted } from './support/interrupt.js';
import { table } from './support/markdown.js';
import { BENCH, installed } from './support/paths.js';

const USAGE = `Usage: npm run bench -- [SECTION…] [FLAG…]

Sections (default: targets)
  targets    Beside the peers: the flow, cold start, page actions and tokens
  features   Page actions through each of our ways in, on six pages
  commands   --help, doctor, launch, run, recording, extract and the session store
  soak       10,000 actions, with the daemon's memory
  scaling    Ten times the page size, the history and the goals
  goals      Many goals against a slow model, at once and one by one
  fidelity   snapshot --full against Chrome's accessibility tree

Flags
  --rounds N     Rounds of each timing (default 5)
  --goals N      The number of goals in goals (default 200)
  --tools A,B    Only these tools in targets, or these ways in in features
  --pages A,B    Only these pages
  --all          In targets, also time every cold start, and the slow CLIs' page actions
  --json FILE    Keep every sample`;

const SECTIONS = ['targets', 'features', 'commands', 'soak', 'scaling', 'goals', 'fidelity'];
/** The targets that are measured by a section of their own, so that the table names them even when that is not run. */
const OTHER_TARGETS = {
  soak: ['Daemon memory over 10,000 actions', 'Under 120 MB, and level'],
  scaling: ['Ten times the page size, history or goals', 'At most about ten times the time and memory'],
};
const PEERS = [
  'agent-browser',
  '@playwright/cli',
  '@playwright/mcp',
  'chrome-devtools-mcp',
  '@browserbasehq/stagehand',
];

function readOptions() {
  const text = { type: 'string' };
  const flag = { type: 'boolean' };
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { rounds: text, goals: text, tools: text, pages: text, json: text, all: flag, help: flag },
  });
  const count = (name, byDefault) => {
    const value = Number(values[name] ?? byDefault);
    if (!Number.isInteger(value) || value < 1) throw new Error(`--${name} takes a whole number from 1.`);
    return value;
  };
  const counts = { rounds: count('rounds', 5), goals: count('goals', 200) };
  const unknown = positionals.find((name) => !SECTIONS.includes(name));
  if (unknown) throw new Error(`There is no section ${unknown}. Choose from ${SECTIONS.join(', ')}.`);
  const sections = positionals.length > 0 ? positionals : ['targets'];
  return { ...values, ...counts, sections };
}

/** Gives the versions of the benchmark's own packages, installing them first if need be. */
function install() {
  const read = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {});
  const { dependencies } = read(join(BENCH, 'package.json'));
  const isInstalled = ([name, version]) => read(installed(`${name}/package.json`)).version === version;
  if (!Object.entries(dependencies).every(isInstalled)) {
    console.error('Installing the peers and the pages in bench/');
    execFileSync('npm', ['ci', '--ignore-scripts', '--prefix', BENCH], { stdio: ['ignore', 2, 2] });
  }
  return dependencies;
}

function targetTable(results) {
  const verdicts = Object.values(results).flatMap(({ verdicts: own = [] }) => own);
  for (const [section, [work, target]] of Object.entries(results.targets ? OTHER_TARGETS : {})) {
    if (!results[section]) verdicts.push({ work, target, measured: `run the \`${section}\` section` });
  }
  const answerOf = (holds) => (holds === undefined ? 'not measured' : holds ? 'yes' : '**no**');
  const rows = verdicts.map(({ work, target, measured, holds }) => [work, target, measured, answerOf(holds)]);
  return rows.length > 0 ? ['### Targets', table(['Work', 'Target', 'Measured', 'Holds'], rows)] : [];
}

async function runSections(options, site, workspace) {
  const selected = (flag, offered) => {
    const wanted = options[flag]?.split(',') ?? offered;
    const unknown = wanted.find((name) => !offered.includes(name));
    if (unknown) throw new Error(`--${flag} has no ${unknown} in this section. Choose from ${offered.join(', ')}.`);
    return wanted;
  };
  const results = {};
  for (const name of options.sections) {
    const progress = (text) => {
      stopIfInterrupted();
      console.error(`${process.uptime().toFixed(0).padStart(4)} s  ${name}: ${text}`);
    };
    const { [name]: section } = await import(`./sections/${name}.js`);
    results[name] = await section({ site, workspace, options, selected, progress });
    await workspace.clear();
  }
  return results;
}

async function main() {
  const options = readOptions();
  if (options.help) return console.log(USAGE);
  const versions = install();
  const site = await (await import('./site/server.js')).startSite();
  const workspace = await (await import('./support/workspace.js')).createWorkspace();
  const results = await runSections(options, site, workspace).finally(() => workspace.dispose().then(site.stop));

  const peers = results.targets ? ` Peers: ${PEERS.map((name) => `${name} ${versions[name]}`).join(', ')}.` : '';
  const machine = `${cpus().length} cores (${cpus()[0].model}), Node ${process.versions.node}, ${workspace.chromeVersion}`;
  const setup = `${machine}. Rounds: ${options.rounds}.${peers}`;
  console.log([setup, ...targetTable(results), ...Object.values(results).map(({ markdown }) => markdown)].join('\n\n'));
  const kept = Object.entries(results).map(([name, { figures, verdicts }]) => [name, { verdicts, figures }]);
  if (options.json) writeFileSync(options.json, JSON.stringify({ setup, ...Object.fromEntries(kept) }, null, 1));
  const fails = ({ verdicts = [], wrong = [] }) => wrong.length > 0 || verdicts.some(({ holds }) => holds === false);
  process.exitCode = Object.values(results).some(fails) ? 1 : 0;
}

await main().catch((error) => {
  console.error(`Error: ${error.message}`);
  process.exitCode = 2;
});
