// The same work at one size and at ten times that size.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { figure, table } from '../support/markdown.js';
import { residentMb } from '../support/memory.js';
import { BENCH } from '../support/paths.js';
import { expectText, interleave, Samples } from '../support/samples.js';
import { execute } from '../support/workspace.js';
import { BIN, command, daemonPid } from '../tools/ours.js';
import { LITERAL_GOAL, SUBMITTED } from '../work/flow.js';
import { storeSteps } from '../work/history.js';
import { msOf, verdict } from './verdicts.js';

/** "About ten times". */
const LIMIT = 12;

function withPeakMemory(cli, args) {
  const preload = ['--require', join(BENCH, 'support', 'peak-memory.cjs')];
  return {
    run: () => execute(process.execPath, [...preload, BIN, ...args], { cwd: cli.folder, env: cli.env }),
    memory: () => Number(readFileSync(join(cli.folder, 'peak-kb'), 'utf8')) / 1024,
  };
}

/** Each prepares a case, `{ before, run, check, memory }`, for a size. */
const SUBJECTS = [
  {
    name: 'Page size: `snapshot --full` of a table',
    unit: 'rows',
    size: 1000,
    prepare: (cli, rows, site) => ({
      before: () => command(cli, ['navigate', `${site.urls.table}?rows=${rows}`]),
      run: () => command(cli, ['snapshot', '--full']),
      check: (text) => expectText(text, `Order ${rows} `),
      memory: async () => residentMb(await daemonPid(cli)),
    }),
  },
  {
    name: 'History: `sessions`',
    unit: 'steps',
    size: 10_000,
    async prepare(cli, steps) {
      const { newestGoal } = await storeSteps(cli.home, steps);
      return { ...withPeakMemory(cli, ['sessions']), check: (text) => expectText(text, newestGoal) };
    },
  },
  {
    name: 'Goals: `run --goals`',
    unit: 'goals',
    size: 5,
    prepare(cli, goals, site) {
      const url = site.urls.signup;
      writeFileSync(join(cli.folder, 'goals.jsonl'), `${JSON.stringify({ goal: LITERAL_GOAL, url })}\n`.repeat(goals));
      return {
        ...withPeakMemory(cli, ['run', '--goals', 'goals.jsonl', '--url', url, '--engine', 'cdp']),
        before: () => site.signups.splice(0),
        check() {
          const received = site.signups.filter((signup) => signup === SUBMITTED).length;
          if (received !== goals) throw new Error(`The site received ${received} sign-ups, not ${goals}.`);
        },
      };
    },
  },
];

async function measure({ name, size, prepare }, { site, workspace, options }, samples) {
  const cases = [];
  for (const [label, count] of Object.entries({ small: size, large: size * 10 })) {
    cases.push({ label, ...(await prepare(workspace.ours(), count, site)) });
  }
  const mb = { small: 0, large: 0 };
  for (let round = 0; round < options.rounds; round++) {
    await interleave(cases, round, async ({ label, before, run, check, memory }) => {
      await before?.();
      const { sample } = await samples.time(`our ${label}`, name, run, check);
      if (!sample.error) mb[label] = Math.max(mb[label], await memory());
    });
  }
  await workspace.clear();
  return mb;
}

export async function scaling(context) {
  const samples = new Samples();
  const memory = {};
  for (const subject of SUBJECTS) {
    context.progress(subject.name);
    memory[subject.name] = await measure(subject, context, samples);
  }
  const verdicts = SUBJECTS.map(({ name }) =>
    verdict(`${name}, ten times over`, `At most about ten times (${LIMIT}×) the time and memory`, () => {
      const time = msOf(samples, 'our large', name) / msOf(samples, 'our small', name);
      const growth = memory[name].large / memory[name].small;
      return [`${time.toFixed(1)}× the time, ${growth.toFixed(1)}× the memory`, Math.max(time, growth) <= LIMIT];
    }),
  );
  const rows = SUBJECTS.map(({ name, size, unit }) => [
    name,
    `${figure(size)} / ${figure(size * 10)} ${unit}`,
    `${samples.cell('our small', name)} / ${samples.cell('our large', name)}`,
    `${figure(memory[name].small)} / ${figure(memory[name].large)}`,
  ]);
  return {
    figures: { times: samples.figures, memory },
    verdicts,
    markdown: `### Ten times the size\n\n${table(['Work', 'Size', 'Median, ms', 'Memory, MB'], rows)}`,
  };
}
