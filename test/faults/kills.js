// Kills one of a run's processes at one of its phases, and checks how the run ends.
import assert from 'node:assert/strict';
import { daemonStatus } from '../../dist/daemon/ipc/remote.js';
import { withStore } from '../../dist/runs/store/open.js';
import { startBridge, untilConnected, untilIdle } from '../extension/support.js';
import { createCli } from '../support/cli.js';
import { done, startModel } from '../support/model.js';
import { descendantsOf, eventually, processesWith } from '../support/processes.js';
import { startSite } from '../support/site.js';

export const PHASES = ['while it starts', 'while the model thinks', 'during an action', 'between steps'];
const [STARTING, THINKING, ACTING, BETWEEN] = PHASES;

/** Far beyond a test's own timeout, so that a run which only waits for its clock fails the test. */
const RUN_TIMEOUT_SECONDS = '3600';
const PAGE = `<script>pay = (what) => { const call = new XMLHttpRequest(); call.open('POST', '/pay?' + what, false); call.send(); }</script>
  <button id=deposit onclick="pay(id)">Deposit</button> <button id=balance onclick="pay(id)">Balance</button>`;
const click = (id) => [['click', { target: `#${id}` }]];

export function kill(processes) {
  assert.notEqual(processes.length, 0, 'There is no such process to kill.');
  for (const { pid } of processes) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch (error) {
      // Chrome ends idle renderers by itself.
      if (error.code !== 'ESRCH') throw error;
    }
  }
}

export function untilGone(processes) {
  return eventually(() => !processesWith().some(({ pid }) => processes.some((each) => each.pid === pid)));
}

/** `cases` gives the phases that are not @slow for each victim: `browser`, `renderer`, `daemon`, `bridge` or `CLI`. */
export function describeKills(engine, cases) {
  describe(`a run on the ${engine} engine`, () => {
    const viaBridge = engine === 'extension';
    let site;
    let model;
    let cli;
    let bridge;
    let running;
    let launched = false;
    const payments = [];
    const lastSession = () => withStore(cli.home, async (store) => (await store.list({ limit: 1 }))[0]);

    async function prepareExtension() {
      bridge ??= await startBridge(cli, '--port', '0');
      if (!launched) await cli.ok('launch', '--engine', 'extension', '--url', site.route('/blank', ''));
      launched = true;
      await untilConnected(cli);
      await untilIdle(cli);
    }

    /** Kills the victim, and gives the processes that must go with it. */
    async function strike(victim) {
      const daemon = await daemonStatus(cli.home);
      const family = descendantsOf(daemon.pid);
      const isPage = ({ args }) => args.includes('--type=renderer') && !args.includes('--extension-process');
      const victims = {
        browser: family.filter(({ parent }) => parent === daemon.pid),
        renderer: family.filter(isPage),
        daemon: [daemon],
        bridge: [bridge?.child],
        CLI: [running?.child],
      }[victim];
      kill(victims);
      if (victim === 'bridge') bridge = undefined;
      if (victim !== 'browser' && victim !== 'daemon') return victims;
      launched = false;
      return [...victims, ...family];
    }

    /** Pays a deposit and then a balance. `at(phase)` is awaited as the run reaches each phase. */
    async function payTwice(at) {
      payments.length = 0;
      // The extension works in the tab that is open, so there the model has to go to the shop.
      const url = site.route('/shop', async () => (await at(STARTING)) ?? PAGE);
      site.route('/pay', async ({ url: { search } }) => {
        payments.push(search.slice(1));
        return (search === '?balance' ? await at(ACTING) : undefined) ?? '';
      });
      const decide = async () => (await at(THINKING)) ?? (await at(BETWEEN)) ?? click('balance');
      model.script(...(viaBridge ? [[['navigate', { url }]]] : []), click('deposit'), decide, done('Paid'));
      const flags = ['--engine', engine, '--url', url, '--timeout', RUN_TIMEOUT_SECONDS, '--json'];
      running = cli.start('praisonai', ['browser', 'run', 'Pay for it all', ...flags]);
      return running.result;
    }

    before(async () => {
      [site, model] = await Promise.all([startSite(), startModel()]);
      cli = createCli(model.env);
    });
    beforeEach(() => viaBridge && prepareExtension());
    afterEach(() => running?.child.kill('SIGKILL'));
    after(async () => {
      bridge?.child.kill();
      await cli.dispose();
      site.stop();
      model.stop();
    });

    for (const [victim, phases] of Object.entries(cases)) {
      for (const phase of PHASES) {
        it(`ends when the ${victim} is killed ${phase}${phases.includes(phase) ? '' : ' @slow'}`, async () => {
          let striking;
          let release;
          const ended = new Promise((resolve) => (release = resolve));
          const result = await payTwice(async (reached) => {
            if (reached !== phase) return;
            striking ??= strike(victim);
            await striking;
            // Between steps the next one is on its way. In the other phases, what the run waits for does not come.
            if (phase !== BETWEEN) await ended;
          });
          release();
          assert.ok(striking, result.output);
          await untilGone(await striking);

          const { session_id, status, ended_at } = await lastSession();
          assert.ok(ended_at > 0);
          if (victim === 'CLI') assert.deepEqual([result.signal, status], ['SIGKILL', 'cancelled']);
          else {
            const { code, json } = result;
            const cause = json.interruption ?? json.code;
            if (phase === ACTING) assert.equal(json.code, 'OUTCOME_UNKNOWN', result.output);
            const ending = [code, json.success, cause, json.status, status, session_id];
            // Chrome outlives its daemon just long enough to close its tabs, which is all that the extension may see.
            const sawTabClose = viaBridge && victim === 'daemon' && cause === 'TAB_CLOSED';
            const [exitCode, errorCode, state] = sawTabClose
              ? [1, 'TAB_CLOSED', 'cancelled']
              : [json.interruption ? 1 : 2, 'BROWSER_LOST', 'failed'];
            assert.deepEqual(ending, [exitCode, false, errorCode, state, state, json.session_id], result.output);
          }
          const steps = await withStore(cli.home, (store) => store.steps(session_id));
          const finished = steps.filter(({ success }) => success).map(({ action }) => action.target ?? action.action);
          // From a blank tab, the extension goes to --url before the model does.
          assert.match(finished.join(), phase === STARTING ? /^$/ : /^(navigate,){1,2}#deposit$/);
          assert.deepEqual(payments, { [STARTING]: [], [ACTING]: ['deposit', 'balance'] }[phase] ?? ['deposit']);
        });
      }
    }

    if (!viaBridge) {
      it('lets page commands go on after their renderer is killed', async () => {
        const navigate = () => cli.browser('navigate', site.route('/open', '<p>Open'), '--engine', engine);
        await navigate();
        await untilGone(await strike('renderer'));
        assert.match((await cli.browser('snapshot', '--engine', engine)).output, /page crashed/);
        assert.match((await navigate()).output, /Open/);
      });
    }

    it('works after all that, and leaves no process after close --all', async () => {
      const { code, output } = await payTwice(() => undefined);
      assert.deepEqual([code, payments], [0, ['deposit', 'balance']], output);
      assert.notEqual(processesWith(cli.folder).length, 0);
      await cli.ok('close', '--all');
      await eventually(() => processesWith(cli.folder).length === 0);
    });
  });
}
