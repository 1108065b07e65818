import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import CDP from 'chrome-remote-interface';
import { EXTENSION_ORIGIN } from '../../dist/bridge/handshake.js';
import { findChrome } from '../../dist/browser/chrome/find.js';
import { withStore } from '../../dist/runs/store/open.js';
import { freePort } from '../support/cli.js';
import { eventually } from '../support/processes.js';

export { eventually };

export const bridgePortOf = (cli) => JSON.parse(readFileSync(join(cli.home, 'browser', 'bridge.json'), 'utf8')).port;

export async function healthOf(cli) {
  return (await fetch(`http://127.0.0.1:${bridgePortOf(cli)}/health`)).json();
}

export const untilIdle = (cli) => eventually(async () => !(await healthOf(cli)).extension_busy);

export function untilConnected(cli) {
  return eventually(async () => (await healthOf(cli).catch(() => ({}))).extension_connections === 1);
}

export const lastSessionOf = async ({ home }) => (await withStore(home, (store) => store.list({ limit: 1 })))[0];

/** A program for `CHROME_PATH` that starts Chrome without the arguments that match these shell patterns, and with others. */
export function chromeWith(cli, { without = ['--'], added = [] }) {
  const path = join(cli.folder, 'other-chrome');
  const filter = `for word; do shift; case $word in ${without.join('|')}) ;; *) set -- "$@" "$word";; esac; done`;
  writeFileSync(path, `#!/bin/sh\n${filter}\nexec "${findChrome(cli.env)}" ${added.join(' ')} "$@"\n`, { mode: 0o700 });
  return path;
}

/** Runs `start`, and resolves once it listens. */
export async function startBridge(cli, ...args) {
  const bridge = cli.start('praisonai', ['browser', 'start', ...args]);
  const ready = new Promise((resolve) => bridge.child.stdout.once('data', resolve));
  await Promise.race([ready, bridge.result.then(({ output }) => Promise.reject(new Error(output)))]);
  return bridge;
}

/** Launches Chrome with the extension, and with a debug port through which the test plays the person. */
export async function launchWatched(cli, ...args) {
  const port = await freePort();
  const launched = await cli.ok('launch', '--engine', 'extension', '--port', String(port), ...args);
  const at = { host: '127.0.0.1', port };
  const targets = () => CDP.List(at);
  const find = (path) =>
    eventually(async () => (await targets()).find(({ url }) => url === `${EXTENSION_ORIGIN}/${path}`));

  async function attach(target) {
    const client = await CDP({ ...at, target, local: true });
    async function evaluate(expression) {
      const options = { expression, awaitPromise: true, returnByValue: true, userGesture: true };
      const { result, exceptionDetails } = await client.send('Runtime.evaluate', options);
      if (exceptionDetails) throw new Error(exceptionDetails.exception?.description);
      return result.value;
    }
    return { client, evaluate };
  }

  async function evaluateIn(target, expression) {
    const { client, evaluate } = await attach(target);
    return evaluate(expression).finally(() => client.close());
  }

  const inWorker = async (expression) => evaluateIn(await find('background.js'), expression);
  return {
    port,
    launched,
    targets,
    find,
    evaluateIn,
    inWorker,
    closeTarget: ({ id }) => CDP.Close({ ...at, id }),
    /** Opens a tab in front, as a person does. */
    async openTab(url) {
      const { id } = await inWorker(`chrome.tabs.create({ url: ${JSON.stringify(url)} })`);
      await eventually(async () => (await inWorker(`chrome.tabs.get(${id})`)).status === 'complete');
      return id;
    },
    /** The tabs on which the extension's debugger is attached. */
    heldTabs: () =>
      inWorker(`chrome.tabs.query({}).then(async (tabs) => {
        const ask = ({ id }) => chrome.debugger.sendCommand({ tabId: id }, 'Page.getFrameTree').then(() => [id], () => []);
        return (await Promise.all(tabs.map(ask))).flat();
      })`),
    /** The real side panel. Chrome opens it only on a gesture in one of the extension's pages. */
    async openPanel() {
      const opener = await CDP.New({ ...at, url: `${EXTENSION_ORIGIN}/manifest.json` });
      const open =
        'chrome.windows.getCurrent().then(({ id }) => chrome.sidePanel.open({ windowId: id })).then(() => true)';
      await eventually(() => evaluateIn(opener, `globalThis.chrome?.sidePanel && ${open}`));
      await CDP.Close({ ...at, id: opener.id });
      return drivePanel(await attach(await find('sidepanel.html')));
    },
  };
}

const KEY_CODES = { Enter: 13, Escape: 27, Tab: 9 };

async function drivePanel({ client, evaluate }) {
  const text = (id) =>
    evaluate(
      `(() => { const it = document.getElementById('${id}'); return it?.checkVisibility() ? it.innerText : ''; })()`,
    );
  const shows = (id, pattern) =>
    eventually(async () => pattern.test(await text(id))).catch(async () => {
      throw new Error(
        `#${id} never matched ${pattern}. The panel shows:\n${await evaluate('document.body.innerText')}`,
      );
    });
  async function press(key) {
    const event = { key, code: key, windowsVirtualKeyCode: KEY_CODES[key] };
    await client.send('Input.dispatchKeyEvent', {
      type: 'keyDown',
      text: key === 'Enter' ? '\r' : undefined,
      ...event,
    });
    await client.send('Input.dispatchKeyEvent', { type: 'keyUp', ...event });
  }
  const type = (words) => client.send('Input.insertText', { text: words });
  await client.send('Emulation.setFocusEmulationEnabled', { enabled: true });
  await shows('link', /./);
  return {
    client,
    evaluate,
    text,
    shows,
    press,
    type,
    async start(goal) {
      await evaluate(`document.getElementById('goal').select()`);
      await type(goal);
      await press('Enter');
    },
  };
}
