import assert from 'node:assert/strict';
import { act, extract, observe, openTab } from 'praisonai-browser';
import { useRig } from '../cli/rig.js';
import { eventually } from '../support/processes.js';

const allowedDomains = ['127.0.0.1'];

describe('allowed domains in a tab that is open already', function () {
  this.timeout(120_000);
  const rig = useRig({ withTab: true });
  const probe = () => `fetch('${rig.site.otherOrigin}/probe', { mode: 'no-cors' }).then(() => 'sent', () => 'blocked')`;
  const send = async () => (await rig.tab.js(probe())).data.value;
  const framed = () => {
    rig.site.route(
      '/foreign',
      '<p>Foreign words</p><button>Foreign button</button><iframe srcdoc="Foreign too"></iframe>',
    );
    return `<p>Own words</p><button onclick="this.append('d')">Save</button><iframe src=${rig.site.otherOrigin}/foreign></iframe>`;
  };

  for (const ask of [act, extract, observe]) {
    it(`${ask.name} blocks requests while the model thinks, shows it no foreign frame, and lifts that on failing`, async () => {
      await rig.open(framed());
      let seen;
      async function complete(request) {
        seen = { fetch: await send(), shown: JSON.stringify(request) };
        throw new Error('Out of order');
      }
      const options = { ...rig.options, allowedDomains, model: { name: 'failing', complete } };
      await assert.rejects(ask(rig.tab, 'Whatever matters most', options), /Out of order/);
      assert.equal(seen.fetch, 'blocked');
      assert.match(seen.shown, /Own words/);
      assert.doesNotMatch(seen.shown, /Foreign/);
      assert.equal(await send(), 'sent');
      assert.match((await rig.tab.snapshot()).message, /Foreign words/);
    });
  }

  it('tells no change of a foreign frame, and takes no ref into one', async () => {
    await rig.open(framed());
    const [, ref] = /(e\d+)[^\n]*Foreign button/.exec((await rig.tab.snapshot()).message);
    const options = { ...rig.options, allowedDomains };
    assert.doesNotMatch(JSON.stringify(await act(rig.tab, 'click Save', options)), /Foreign/);
    await assert.rejects(observe(rig.tab, 'Buttons', { ...options, scope: ref }), /in a frame from localhost/);
  });

  it('blocks new WebSockets to other hosts only, and only meanwhile', async () => {
    const arrived = [];
    rig.site.server.on('upgrade', ({ url }, socket) => arrived.push(url) && socket.destroy());
    const connect = (url) =>
      rig.tab.js(`new Promise((end) => { new WebSocket('${url}').onclose = () => end(navigator.onLine) })`);
    await rig.open('Chat');
    let isOnline;
    async function complete() {
      isOnline = (await connect(`${rig.site.otherOrigin}/during`)).data.value;
      await connect('/own');
      throw new Error('Out of order');
    }
    const options = { ...rig.options, allowedDomains, model: { name: 'failing', complete } };
    await assert.rejects(act(rig.tab, 'Say hello', options), /Out of order/);
    const after = await connect(`${rig.site.otherOrigin}/after`);
    assert.deepEqual([arrived, isOnline], [['/own', '/after'], after.data.value]);
  });

  it('holds across a dialog', async () => {
    await rig.open(`<button onclick="confirm('Sure?'); ${probe()}.then(report)">Ask</button>`);
    await act(rig.tab, 'click Ask', { ...rig.options, allowedDomains });
    await act(rig.tab, 'accept dialog', { ...rig.options, allowedDomains });
    assert.deepEqual(rig.site.takeReports(), ['blocked']);
  });

  it('is lifted from the shared tab when the command is killed', async () => {
    const sendShared = async () => (await rig.cli.ok('js', probe())).stdout;
    await rig.cli.ok('navigate', rig.site.route('/shared', framed()));
    rig.endpoint.script(() => {});
    const command = rig.cli.start('praisonai', ['browser', 'act', 'Keep it', '--allow-domain', '127.0.0.1']);
    await eventually(() => rig.endpoint.requests.length > 0);
    assert.match(await sendShared(), /blocked/);
    command.child.kill('SIGKILL');
    await command.result;
    await eventually(async () => /sent/.test(await sendShared()));
  });

  it('is refused by an engine that cannot block, unless the tab was opened with the limit', async () => {
    const engine = { home: rig.cli.home, engine: 'playwright', headless: true, temporary: true };
    const options = { ...rig.options, allowedDomains };
    const instruction = `go to ${rig.site.route('/plain', 'Plain')}`;
    await using open = await openTab(engine);
    await assert.rejects(act(open, instruction, options), {
      code: 'UNSUPPORTED',
      message: /cannot block the requests/,
    });
    await using limited = await openTab({ ...engine, allowedDomains });
    assert.match((await act(limited, instruction, options)).url, /plain$/);
  });
});
