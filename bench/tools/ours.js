// Our ways in. Each has the same members as a peer's adapter, and `perform` for any other action.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { openTab, renderResult } from '../../dist/index.js';
import { freePort, ROOT } from '../../test/support/cli.js';
import { mcpServer } from '../support/mcp.js';
import { elementsOf } from '../support/snapshot.js';
import { execute } from '../support/workspace.js';

export const BIN = join(ROOT, 'bin', 'praisonai-browser.cjs');
const POSITIONAL = ['url', 'direction', 'target', 'text', 'option', 'code'];

/** `praisonai-browser …`, started in the same way as a peer's command. */
export function command({ folder, env }, args, input) {
  return execute(process.execPath, [BIN, ...args], { cwd: folder, env, input });
}

function wordsFor({ action, ...fields }) {
  const flags = Object.entries(fields).filter(([name]) => !POSITIONAL.includes(name));
  return [
    action,
    ...POSITIONAL.flatMap((name) => fields[name] ?? []),
    ...flags.map(([name, value]) => (value === true ? `--${name}` : `--${name}=${value}`)),
  ];
}

export function batch(cli, actions) {
  return command(cli, ['batch'], actions.map((action) => JSON.stringify(wordsFor(action))).join('\n'));
}

export async function daemonPid(cli) {
  return JSON.parse(await command(cli, ['chrome', 'status', '--json'])).daemonPid;
}

/** Starts Chrome with the extension, and the bridge on a free port. */
export async function launch(cli, url) {
  const port = String(await freePort());
  return command(cli, ['launch', '--engine', 'extension', '--headless', '--url', url, '--server-port', port]);
}

function adapter(name, perform, members) {
  return {
    name,
    ours: true,
    perform,
    start() {},
    navigate: (url) => perform({ action: 'navigate', url }),
    snapshot: () => perform({ action: 'snapshot' }),
    fullSnapshot: () => perform({ action: 'snapshot', full: true }),
    targetOf: (snapshot, { role, name }) =>
      elementsOf(snapshot).find((it) => it.role === role && it.name === name)?.ref,
    type: (target, text) => perform({ action: 'type', target, text }),
    select: (target, option) => perform({ action: 'select', target, option }),
    check: (target) => perform({ action: 'check', target }),
    click: (target) => perform({ action: 'click', target }),
    evaluate: (code) => perform({ action: 'js', code }),
    ...members,
  };
}

export function ourCli(workspace) {
  const cli = workspace.ours();
  const output = join(cli.folder, 'screenshot.png');
  const perform = (action) => command(cli, wordsFor(action));
  return adapter('our CLI', perform, {
    cli,
    screenshot: () => perform({ action: 'screenshot', output }).then(() => readFile(output)),
    stop: () => command(cli, ['close', '--all']),
  });
}

export function ourMcp(workspace, flags = ['--allow-scripts']) {
  const { folder: cwd, env } = workspace.ours();
  const { call, image, lifecycle } = mcpServer([BIN, 'mcp', ...flags], { cwd, env });
  const perform = ({ action, ...fields }) => call(action, fields);
  return adapter('our MCP', perform, { ...lifecycle, cutsLongResults: true, screenshot: () => image('screenshot') });
}

export function ourLibrary(workspace, { name = 'our library', prepare, ...options } = {}) {
  const cli = workspace.ours();
  let tab;
  return adapter(name, async (action) => renderResult(await tab.perform(action)), {
    async start() {
      await prepare?.(cli);
      tab = await openTab({ home: cli.home, headless: prepare ? undefined : true, ...options });
    },
    screenshot: async () => Buffer.from((await tab.screenshot()).data.base64, 'base64'),
    stop: () => tab?.close(),
  });
}
