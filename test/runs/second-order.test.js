import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createQuickCli, useRig, withRunClock } from '../cli/rig.js';
import { done, refIn } from '../support/model.js';
import { eventually } from '../support/processes.js';

describe('an order that may have been placed', function () {
  this.timeout(120_000);
  const rig = useRig({ create: createQuickCli });
  const read = (name) => readFileSync(join(rig.cli.folder, name), 'utf8');
  const click = (request) => [['click', { target: refIn(request, 'Place order') }]];
  const form = (path) => `<form method=post action=${path}><button>Place order</button></form>`;
  const scripted = (path) => `<button onclick="fetch('${path}', { method: 'PUT' })">Place order</button>`;
  let count = 0;

  /** A shop and a file with one row for it. `answer` replies to an order, or leaves it waiting. */
  function shop(goal, answer = () => {}, page = form) {
    const name = `shop-${++count}`;
    const state = { orders: 0, output: `${name}.jsonl` };
    rig.site.route(`/${name}/order`, (call) => {
      state.orders++;
      return answer(call);
    });
    const url = rig.site.route(`/${name}`, page(`/${name}/order`));
    writeFileSync(join(rig.cli.folder, `${name}.csv`), `goal,url\n"${goal.replaceAll('"', '""')}",${url}\n`);
    return Object.assign(state, { args: ['run', '--goals', `${name}.csv`, '--output', state.output] });
  }

  async function checkIsNotRepeated(store) {
    await rig.cli.browser(...store.args, '--resume', '--retry', 'failed');
    const row = JSON.parse(read(store.output));
    assert.deepEqual([row.status, store.orders], ['interrupted', 1]);
    assert.match(row.error, /outcome unknown/);
    return row;
  }

  async function checkHistory({ session_id }) {
    const { stdout } = await rig.cli.ok('history', session_id);
    assert.deepEqual(stdout.match(/^. +\d\. click.*/gm), ['?  2. click button "Place order" (sent, outcome unknown)']);
    await rig.cli.ok('history', session_id, '--html', '--output', `${session_id}.html`);
    assert.match(read(`${session_id}.html`), /0 failed · 1 unknown.*Sent, outcome unknown/s);
  }

  const timeOutWhen = (store, isTime) =>
    withRunClock(async ({ limitMs, runOut }) => {
      const running = rig.cli.browser(...store.args, '--timeout', String(limitMs / 1000));
      await eventually(isTime);
      runOut();
      await running;
    });

  for (const signal of ['SIGKILL', 'SIGINT']) {
    it(`is not repeated after ${signal} while the site works on it`, async () => {
      const store = shop('click "Place order"', () => void run.child.kill(signal));
      const run = rig.cli.start('praisonai', ['browser', ...store.args]);
      await run.result;
      await checkHistory(await checkIsNotRepeated(store));
    });
  }

  it('is not repeated after a timeout while the site works on it', async () => {
    const store = shop('click "Place order"');
    await timeOutWhen(store, () => store.orders > 0);
    await checkHistory(await checkIsNotRepeated(store));
  });

  it('is not repeated after a timeout while the model reads the receipt', async () => {
    rig.endpoint.script(click, () => {});
    const store = shop('Place the order for me', () => 'Thank you');
    await timeOutWhen(store, () => rig.endpoint.requests.length > 1);
    await checkIsNotRepeated(store);
  });

  it('is not repeated after the step limit', async () => {
    rig.endpoint.script(click, done('Out of steps', false));
    const store = shop('Place the order for me', () => 'Thank you');
    await rig.cli.browser(...store.args, '--max-steps', '1');
    await checkIsNotRepeated(store);
  });

  it("is not repeated after a proxy's timeout", async () => {
    const store = shop('click "Place order"', ({ response }) => void response.writeHead(504).end('Too slow'));
    await rig.cli.browser(...store.args);
    await checkIsNotRepeated(store);
  });

  const UNCONFIRMED = 'click "Place order"; expect "Confirmed"';
  const reply =
    (status, headers) =>
    ({ response }) =>
      void response.writeHead(status, headers).end('Noted');

  for (const [what, answer, page] of [
    ['accepts a form', reply(200), form],
    ["accepts a script's request", reply(202), scripted],
    ['redirects to a receipt that is not there yet', reply(303, { location: '/no-receipt' }), scripted],
    ['breaks down', reply(500), scripted],
  ]) {
    it(`is not repeated for want of a confirmation when the site ${what}`, async () => {
      const store = shop(UNCONFIRMED, answer, page);
      await rig.cli.browser(...store.args);
      await checkIsNotRepeated(store);
    });
  }

  it('has failed for want of a confirmation when its input asked for no change, or was refused', async () => {
    const reading = (path) => `<script>report('loaded')</script>${scripted(path).replace('PUT', 'GET')}`;
    for (const store of [shop(UNCONFIRMED, reply(200), reading), shop(UNCONFIRMED, reply(409), scripted)]) {
      await rig.cli.browser(...store.args);
      assert.deepEqual([JSON.parse(read(store.output)).status, store.orders], ['failed', 1]);
    }
  });

  it('is tried again when the site refused it', async () => {
    const store = shop('click "Place order"', ({ response }) => void response.writeHead(422).end('Sold out'));
    await rig.cli.browser(...store.args);
    await rig.cli.browser(...store.args, '--resume', '--retry', 'failed');
    assert.deepEqual([JSON.parse(read(store.output)).status, store.orders], ['failed', 2]);
  });
});
