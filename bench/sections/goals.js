// Many goals against a slow model: several at once, and one by one.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { figure } from '../support/markdown.js';
import { Samples, untilQuiet } from '../support/samples.js';
import { execute } from '../support/workspace.js';
import { BIN } from '../tools/ours.js';
import { GOAL, MODEL_SCRIPT, SUBMITTED } from '../work/flow.js';
import { msOf, verdict } from './verdicts.js';

const CONCURRENCY = 8;
const REPLY_MS = 500;
const WANTED_RATIO = 5;

const [fillAndSubmit, finish] = MODEL_SCRIPT;
/** The fewer the replies, the less waiting there is to overlap. */
const SCRIPTS = {
  '2 replies': MODEL_SCRIPT,
  '3 replies': [
    (request) => fillAndSubmit(request).slice(0, -1),
    (request) => fillAndSubmit(request).slice(-1),
    finish,
  ],
};

function expectApart({ signups, visitors }, goals) {
  const received = signups.filter((signup) => signup === SUBMITTED).length;
  if (received !== goals || visitors.size !== goals)
    throw new Error(`${goals} goals gave ${received} right sign-ups, with ${visitors.size} different cookies.`);
}

export async function goals({ site, workspace, options, progress }) {
  const samples = new Samples();
  const url = site.urls.signup;
  for (const [name, script] of Object.entries(SCRIPTS)) {
    workspace.model.script(async (request) => {
      await delay(REPLY_MS);
      return script[request.messages.filter(({ role }) => role === 'assistant').length](request);
    });
    for (const concurrency of [CONCURRENCY, 1]) {
      progress(`${name}, concurrency ${concurrency}`);
      const { folder: cwd, env } = workspace.ours();
      writeFileSync(join(cwd, 'goals.jsonl'), `${JSON.stringify({ goal: GOAL })}\n`.repeat(options.goals));
      const args = [BIN, 'run', '--goals', 'goals.jsonl', '--url', url, `--concurrency=${concurrency}`];
      site.signups.length = 0;
      site.visitors.clear();
      await untilQuiet();
      await samples.time(
        `our ${concurrency}`,
        name,
        () => execute(process.execPath, args, { cwd, env, timeout: 0 }),
        () => expectApart(site, options.goals),
      );
      await workspace.clear();
    }
  }
  const timesOf = (name) => [1, CONCURRENCY].map((concurrency) => msOf(samples, `our ${concurrency}`, name));
  const verdicts = Object.keys(SCRIPTS).map((name) =>
    verdict(
      `${options.goals} goals of ${name} at concurrency ${CONCURRENCY}`,
      `${WANTED_RATIO}× faster than one by one`,
      () => {
        const [serial, parallel] = timesOf(name);
        const seconds = `${figure(parallel / 1000)} s against ${figure(serial / 1000)}`;
        return [`${(serial / parallel).toFixed(2)}× (${seconds})`, serial / parallel >= WANTED_RATIO];
      },
    ),
  );
  return { figures: samples.figures, verdicts, markdown: samples.wrongTable() };
}
