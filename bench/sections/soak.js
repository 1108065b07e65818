// 10,000 actions through one daemon and one tab, with the daemon's memory along the way.
import { figure, table } from '../support/markdown.js';
import { MEMORY_LIMIT_MB, residentMb } from '../support/memory.js';
import { median } from '../support/samples.js';
import { batch, daemonPid } from '../tools/ours.js';
import { ourBatch, SUBMITTED } from '../work/flow.js';
import { verdict } from './verdicts.js';

const ACTIONS = 10_000;
const READINGS = 20;
/** A garbage-collected heap rises and falls by about this much without leaking. */
const LEVEL = 1.1;

function judgeSoak(readings, failure) {
  return verdict('Daemon memory over 10,000 actions', `Under ${MEMORY_LIMIT_MB} MB, and level`, () => {
    if (failure) throw new Error(failure);
    const sizes = readings.map(({ mb }) => mb);
    // The first quarter is left out: code is still being loaded and compiled.
    const [early, late] = [1, 3].map((quarter) =>
      median(sizes.slice((quarter * READINGS) / 4, ((quarter + 1) * READINGS) / 4)),
    );
    const most = Math.max(...sizes);
    return [
      `at most ${figure(most)} MB; ${figure(early)} in the second quarter, ${figure(late)} in the last`,
      most < MEMORY_LIMIT_MB && late <= early * LEVEL,
    ];
  });
}

export async function soak({ site, workspace, progress }) {
  const cli = workspace.ours();
  const flow = ourBatch(site.urls.signup);
  const flows = ACTIONS / READINGS / flow.length;
  const actions = Array(flows).fill(flow).flat();
  const readings = [];
  let failure;
  try {
    while (readings.length < READINGS) {
      site.signups.length = 0;
      const start = performance.now();
      await batch(cli, actions);
      const msPerAction = (performance.now() - start) / actions.length;
      const received = site.signups.filter((signup) => signup === SUBMITTED).length;
      if (received !== flows) throw new Error(`The site received ${received} sign-ups, not ${flows}.`);
      const pid = await daemonPid(cli);
      if (readings.some((reading) => reading.pid !== pid)) throw new Error('The daemon was replaced.');
      readings.push({ actions: (readings.length + 1) * actions.length, mb: await residentMb(pid), msPerAction, pid });
      progress(`${readings.at(-1).actions} actions, ${figure(readings.at(-1).mb)} MB`);
    }
  } catch (error) {
    failure = error.message.slice(0, 300);
  }
  const rows = readings
    .filter((_, index) => index === 0 || index % 4 === 3)
    .map(({ actions: done, mb, msPerAction }) => [done, mb, msPerAction].map(figure));
  return {
    figures: readings,
    verdicts: [judgeSoak(readings, failure)],
    markdown: `### Soak\n\n${table(['Actions', 'Daemon, MB', 'ms an action'], rows)}`,
  };
}
