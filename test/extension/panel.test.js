import assert from 'node:assert/strict';
import { createCli } from '../support/cli.js';
import { done, refIn, shownIn, startModel } from '../support/model.js';
import { startSite } from '../support/site.js';
import { eventually, healthOf, lastSessionOf, launchWatched, startBridge, untilIdle } from './support.js';

const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>';

describe('the side panel', () => {
  let site;
  let model;
  let cli;
  let bridge;
  let chrome;
  let panel;
  const stall = () => undefined;
  const asked = () => eventually(() => model.requests.length > 0);
  const setSetting = (name, value) =>
    panel.evaluate(`(() => {
    const box = document.querySelector('[name=${name}]');
    if (box.checked !== ${value}) box.click();
    return chrome.storage.local.get();
  })()`);
  const lastSession = () => lastSessionOf(cli);

  before(async () => {
    [site, model] = await Promise.all([startSite(), startModel()]);
    cli = createCli(model.env);
    bridge = await startBridge(cli, '--port', '0', '--model', 'the-bridges-model');
    const html = `<button onclick="report('paid')">Pay</button><label>Password <input type=password></label>
      <button id=odd></button><script>odd.textContent = ${JSON.stringify(MARKUP)}</script>`;
    chrome = await launchWatched(cli, '--url', site.route('/shop', html));
    panel = await chrome.openPanel();
  });
  beforeEach(() => site.takeReports());
  after(async () => {
    await panel?.client.close();
    bridge.child.kill();
    await cli.dispose();
    site.stop();
    model.stop();
  });

  it("completes a goal on the bridge's model, and run is refused meanwhile", async () => {
    await panel.shows('link', /^Connected/);
    let refusal;
    model.script(async (request) => {
      refusal = await cli.browser('run', 'click "Pay"', '--url', site.origin);
      return { text: 'It must be paid', calls: [['click', { target: refIn(request, 'Pay') }]] };
    }, done('Paid in full'));
    await panel.start('Pay the bill');
    await panel.shows('answer', /Paid in full/);
    assert.match(await panel.text('steps'), /click.*Pay[\s\S]*It must be paid/);
    assert.deepEqual(site.takeReports(), ['paid']);
    assert.equal(refusal.code, 2);
    assert.match(refusal.output, /Extension already running a session\..*\n {2}Stop the side panel agent and retry\./);
    assert.equal(model.requests[0].model, 'the-bridges-model');
    assert.equal((await lastSession()).status, 'completed');
  });

  it("shows a terminal's run, refuses to start beside it, and stops it with Escape", async () => {
    model.script(stall);
    const running = cli.browser('run', 'Think it over', '--url', site.origin);
    await asked();
    await panel.shows('run-goal', /Think it over/);
    await panel.start('Another goal');
    await panel.shows('notice', /Extension already running a session/);
    await panel.press('Escape');
    assert.equal((await running).code, 1);
    await panel.shows('run-status', /Stopped/);
    assert.equal((await lastSession()).status, 'stopped');
  });

  it('says that a click may have happened when it is stopped under way', async () => {
    site.route('/order', () => void panel.press('Escape'));
    const url = site.route('/basket', '<form method=post action=/order><button>Order</button></form>');
    await panel.start(`go to ${url}; click "Order"`);
    await panel.shows('error', /click button "Order"\): sent, outcome unknown/);
    assert.equal(await panel.evaluate(`document.querySelector('#steps li:last-child').dataset.state`), 'unknown');
    await eventually(() =>
      panel.evaluate(`document.getElementById('history').textContent.includes('outcome unknown')`),
    );
    await eventually(async () => (await lastSession()).status === 'stopped');
    assert.match((await cli.ok('history', (await lastSession()).session_id)).stdout, /sent, outcome unknown/);
    await chrome.openTab(`${site.origin}/shop`);
  });

  it('keeps text from pages and models as text', async () => {
    model.script({ text: MARKUP, calls: [['click', { target: '#odd' }]] }, done(MARKUP));
    await panel.start(`Odd ${MARKUP}`);
    await panel.shows('answer', /<b>bold<\/b>/);
    await eventually(() => panel.evaluate(`document.getElementById('history').textContent.includes('Odd <img')`));
    assert.match(await panel.text('steps'), /<b>bold<\/b>[\s\S]*<b>bold<\/b>/);
    assert.equal(await panel.evaluate(`document.querySelectorAll('main img, footer img, b').length`), 0);
  });

  it('hands over to the person, and passes on the reply', async () => {
    model.script([['handover', { reason: 'Enter the code from your phone' }]], done('Through'));
    await panel.start('Get past the code');
    await panel.shows('question', /Your turn\s+Enter the code from your phone/);
    await panel.type('I entered it');
    await panel.press('Enter');
    await panel.shows('answer', /Through/);
    assert.match(shownIn(model.requests[1]), /I entered it/);
  });

  it('keeps a typed password out of its history', async () => {
    model.script([['type', { target: 'input', text: 'plum-tree-77' }]], done('Entered'));
    await panel.start('Log in with plum-tree-77');
    await panel.shows('answer', /Entered/);
    const stored = () =>
      panel.evaluate('Promise.all([chrome.storage.local.get(), chrome.storage.session.get()]).then(JSON.stringify)');
    await eventually(async () => (await stored()).includes('"history":[{"answer":"Entered"'));
    assert.doesNotMatch(await stored(), /plum-tree/);
  });

  function asksBeforeActing() {
    it('asks before each action when told to, by keyboard', async () => {
      await setSetting('confirmActions', true);
      try {
        await panel.start('click "Pay"; click "Pay"');
        await panel.shows('question', /Allow this action\?.*Pay/s);
        assert.deepEqual(site.takeReports(), []);
        for (const key of ['Enter', 'Tab', 'Tab', 'Enter']) await panel.press(key);
        await eventually(() =>
          panel.evaluate(
            `document.querySelector('#steps [data-state=ok]') && document.activeElement.id === 'question-title'`,
          ),
        );
        for (const key of ['Tab', 'Enter']) await panel.press(key);
        await panel.shows('run-status', /Stopped/);
        assert.deepEqual(site.takeReports(), ['paid']);
      } finally {
        await setSetting('confirmActions', false);
      }
    });
  }
  asksBeforeActing();

  it('has its shortcuts and menus', async () => {
    const commands = await panel.evaluate('chrome.commands.getAll()');
    assert.equal(commands.find(({ name }) => name === 'start-agent').shortcut, 'Alt+A');
    for (const id of ['automate', 'screenshot', 'summarize', 'extract']) {
      // It rejects for a menu that is not there.
      await chrome.inWorker(`chrome.contextMenus.update('${id}', { visible: true })`);
    }
    model.script(done('A shop'));
    await chrome.inWorker(
      `chrome.tabs.query({ active: true }).then(([tab]) => chrome.contextMenus.onClicked.dispatch({ menuItemId: 'summarize' }, tab))`,
    );
    await panel.shows('answer', /A shop/);
    await chrome.inWorker(
      `chrome.tabs.query({ active: true }).then(([tab]) => chrome.commands.onCommand.dispatch('save-screenshot', tab))`,
    );
    const saved = await eventually(
      async () => (await panel.evaluate(`chrome.downloads.search({ state: 'complete' })`))[0],
    );
    assert.equal(saved.mime, 'image/png');
  });

  it('starts the goal that is written in it on Alt+A', async () => {
    await untilIdle(cli);
    await panel.evaluate(`document.getElementById('goal').select()`);
    await panel.type('click "Pay"');
    await eventually(async () => (await panel.evaluate('chrome.storage.session.get()')).draft === 'click "Pay"');
    await chrome.inWorker(
      `chrome.tabs.query({ active: true }).then(([tab]) => chrome.commands.onCommand.dispatch('start-agent', tab))`,
    );
    await panel.shows('run', /Completed[\s\S]*click "Pay"/);
    assert.deepEqual(site.takeReports(), ['paid']);
  });

  it('ends its goal as cancelled when the bridge is killed', async () => {
    await untilIdle(cli);
    model.script(stall);
    await panel.start('Never finish');
    await asked();
    assert.equal((await healthOf(cli)).extension_busy, true);
    bridge.child.kill('SIGKILL');
    await panel.shows('run-status', /Cancelled/);
    await panel.shows('offline', /praisonai browser start/);
    await eventually(async () => (await chrome.heldTabs()).length === 0);
    assert.equal((await lastSession()).status, 'cancelled');
  });

  describe('with no bridge', () => {
    before(async () => {
      bridge.child.kill();
      await panel.shows('link', /Disconnected/);
    });

    it('runs literal steps', async () => {
      await panel.start('click "Pay"');
      await panel.shows('run-status', /Completed/);
      assert.deepEqual(site.takeReports(), ['paid']);
    });

    it('says what to do about a goal that needs a model', async () => {
      await panel.start('Pay the bill');
      await panel.shows('error', /needs a model[\s\S]*praisonai browser start/);
    });

    asksBeforeActing();

    it("runs a goal through Chrome's Prompt API, here a scripted one", async () => {
      const replies = [
        { action: 'click', target: 'text=Pay' },
        { action: 'done', success: true, answer: 'Paid locally' },
      ];
      await chrome.inWorker(`{
        const replies = ${JSON.stringify(replies)};
        const session = { prompt: async () => JSON.stringify({ actions: [replies.shift()] }), destroy() {} };
        globalThis.LanguageModel = { availability: async () => 'available', create: async () => session };
      }`);
      await panel.start('Pay the bill');
      await panel.shows('answer', /Paid locally/);
      assert.deepEqual(site.takeReports(), ['paid']);
    });
  });
});
