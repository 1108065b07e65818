// The targets. A verdict is `{ work, target, measured, holds }`, and `holds` is absent when it could not be measured.
import { figure, table } from '../support/markdown.js';
import { MEMORY_LIMIT_MB } from '../support/memory.js';
import { PROCESSES } from '../work/flow.js';

export const isOurs = (who) => who.startsWith('our ');
const times = (ratio) => `${ratio.toFixed(2)}×`;
const peersWork = (work) => work.replace(' --full', '');

class Unmeasured extends Error {}

export function verdict(work, target, measure) {
  try {
    const [measured, holds] = measure();
    return { work, target, measured, holds };
  } catch (error) {
    return { work, target, measured: error.message, holds: error instanceof Unmeasured ? undefined : false };
  }
}

function needed(value, what) {
  if (value === undefined) throw new Unmeasured(`no figure for ${what}`);
  return value;
}

/** The median time, which counts only if every result was right. Our own wrong result misses the target. */
export function msOf(samples, who, work, isPeer = !isOurs(who)) {
  const { ms, right, errors } = needed(samples.of(who, work), `${who} (${work})`);
  if (!right) throw new (isPeer ? Unmeasured : Error)(`${who} was wrong: ${errors[0]}`);
  return ms;
}

function fastest(samples, work, isWanted) {
  const entrants = Object.keys(samples.figures).filter((who) => isWanted(who) && who !== 'node -e 0');
  const right = entrants.map((who) => samples.of(who, work)).filter((each) => each?.right);
  return right.toSorted((a, b) => a.ms - b.ms)[0];
}

function faster(ours, theirs, factor) {
  return [`${times(theirs / ours)} (${figure(ours)} ms against ${figure(theirs)})`, theirs >= ours * factor];
}

function timeVerdicts(samples) {
  const ms = (who, work) => msOf(samples, who, work);
  const flow = (who) => ms(who, 'flow');
  const node = () => ms('node -e 0', 'small command');
  const snapshot = (title, work, factor) =>
    verdict(`${title}, in process`, `${factor}× faster than the best peer`, () => {
      const ours = ms('our library', work);
      const best = needed(
        fastest(samples, peersWork(work), (who) => !isOurs(who)),
        'any peer',
      );
      const [measured, holds] = faster(ours, best.ms, factor);
      return [`${measured}, ${best.who}`, holds];
    });
  return [
    ...['our MCP', 'our library'].flatMap((who) => [
      verdict(`Flow through ${who}`, '8× faster than Playwright MCP', () =>
        faster(flow(who), flow('Playwright MCP'), 8),
      ),
      verdict(`Flow through ${who}`, 'No slower than agent-browser batch with its wait', () =>
        faster(flow(who), flow('agent-browser batch'), 1),
      ),
    ]),
    verdict('Flow as one `batch` process', 'No slower than that, plus `node -e 0`', () =>
      faster(flow('our batch'), flow('agent-browser batch') + node(), 1),
    ),
    verdict('Flow as ten CLI processes', '8× faster than DevTools CLI, less ten `node -e 0` each', () =>
      faster(flow('our CLI') - PROCESSES * node(), flow('DevTools CLI') - PROCESSES * node(), 8),
    ),
    verdict('A warm CLI command (`pages`)', 'At most 15 ms over `node -e 0`', () => {
      const over = ms('our CLI', 'small command') - node();
      return [`${figure(over)} ms over ${figure(node())}`, over <= 15];
    }),
    verdict('Cold start to first snapshot', 'Faster than agent-browser', () =>
      faster(ms('our CLI', 'cold start'), ms('agent-browser', 'cold start'), 1),
    ),
    snapshot('`snapshot` of form', 'form: snapshot', 2),
    snapshot('`snapshot` of big', 'big: snapshot', 15),
    snapshot('`snapshot --full` of big, just loaded', 'big: snapshot --full', 4),
    snapshot('`snapshot --full` of big, again', 'big: whole page again', 4),
  ];
}

function sizeVerdicts({ tokens, model, daemonMb }) {
  const use = (name) => {
    if (model[name].error) throw new Error(model[name].error);
    return model[name];
  };
  const wholePage = (page) =>
    verdict(`Whole-page snapshot of ${page}`, "Half the tokens of the smallest peer's", () => {
      const counts = Object.entries(tokens[page]).toSorted((a, b) => a[1] - b[1]);
      const [, ours] = needed(
        counts.findLast(([who]) => isOurs(who)),
        'our snapshot',
      );
      const [peer, theirs] = needed(
        counts.find(([who]) => !isOurs(who)),
        'any peer',
      );
      return [`${times(ours / theirs)} (${figure(ours)} against ${figure(theirs)}), ${peer}`, ours <= theirs / 2];
    });
  return [
    wholePage('form'),
    wholePage('big'),
    verdict('Flow by `run`', 'At most 3 model calls and 4,800 input tokens', () => {
      const { calls, tokens: input } = use('run');
      return [`${calls} calls, ${figure(input)} tokens`, calls <= 3 && input <= 4800];
    }),
    verdict('Flow by `replay`', 'No model call', () => [`${use('replay').calls} calls`, use('replay').calls === 0]),
    verdict('MCP tool definitions', 'At most 2,000 tokens', () => {
      const count = needed(tokens['MCP tool definitions']['our MCP'], 'our MCP');
      return [figure(count), count <= 2000];
    }),
    verdict('Daemon memory after these rounds', `Under ${MEMORY_LIMIT_MB} MB`, () => [
      `${figure(needed(daemonMb, 'our CLI'))} MB`,
      daemonMb < MEMORY_LIMIT_MB,
    ]),
  ];
}

export const judge = (samples, figures) => [...timeVerdicts(samples), ...sizeVerdicts(figures)];

/** Every case of a peer that was right and quicker than one of our ways in. */
export function whereAPeerIsAhead(samples) {
  const rows = Object.keys(samples.figures)
    .filter(isOurs)
    .flatMap((who) =>
      Object.keys(samples.figures[who]).flatMap((work) => {
        const { ms } = samples.of(who, work);
        const best = fastest(samples, peersWork(work), (other) => !isOurs(other));
        return best?.ms < ms ? [[work, who, figure(ms), best.who, figure(best.ms), times(ms / best.ms)]] : [];
      }),
    );
  if (rows.length === 0) return 'No peer that got a result right was quicker.';
  return table(['A peer is ahead in', 'Our way in', 'ms', 'Quickest right peer', 'ms', 'Ahead by'], rows);
}
