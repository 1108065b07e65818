import { mock } from 'node:test';
import { openTab } from 'praisonai-browser';
import { findModel } from '../../dist/agent/model/client.js';
import { loadCommand, loadHost } from '../../dist/host/host.js';
import { createCli } from '../support/cli.js';
import { startModel } from '../support/model.js';
import { startSite } from '../support/site.js';

/** Runs a command for a caller in this process, as the daemon does. Gives what `cli.run` gives. */
export async function execute(Command, args, cli, { bin = 'praisonai', env } = {}) {
  const seen = { stdout: '', stderr: '', output: '' };
  const stream = (name) => ({
    write(text) {
      seen[name] += text;
      seen.output += text;
    },
  });
  const code = await new Command(args, await loadHost()).execute({
    bin,
    cwd: cli.folder,
    env: { ...cli.env, ...env },
    stdout: stream('stdout'),
    stderr: stream('stderr'),
    stdin: { isTTY: false, read: async () => new Uint8Array() },
    signal: new AbortController().signal,
  });
  return {
    code,
    ...seen,
    get json() {
      return JSON.parse(seen.stdout);
    },
  };
}

/**
 * `createCli`, whose `browser`, `ok` and `call` skip the second that a new process takes to load the database and the
 * model client. `run` and `start` still use the real bins.
 */
export function createQuickCli(env) {
  const cli = createCli(env);
  async function call(args, options) {
    const host = await loadHost();
    const idOf = (length) => ['browser', ...args.slice(0, length)].join(':');
    const length = args.length > 1 && host.findCommand(idOf(2)) ? 2 : 1;
    return execute(await loadCommand(host, idOf(length)), args.slice(length), cli, options);
  }
  return {
    ...cli,
    call,
    browser: (...args) => call(args),
    async ok(...args) {
      const result = await call(args);
      if (result.code !== 0) throw new Error(`${args.join(' ')} exited with ${result.code}: ${result.output}`);
      return result;
    },
  };
}

/** Watches the time limit of a run that `work` starts in this process, so that no test has to wait for it. */
export async function withRunClock(work) {
  const [set, cleared] = ['setTimeout', 'clearTimeout'].map((name) => mock.method(globalThis, name));
  const limitMs = 7_200_000;
  const timer = () => set.mock.calls.findLast(({ arguments: [, ms] }) => ms > limitMs / 2 && ms <= limitMs);
  const isRunning = () => !cleared.mock.calls.some(({ arguments: [which] }) => which === timer().result);
  try {
    return await work({ limitMs, isRunning, runOut: () => void timer().arguments[0]() });
  } finally {
    mock.restoreAll();
  }
}

/** Sets up, for the enclosing suite, a site, a scripted endpoint and a CLI; with `withTab`, a library tab too. */
export function useRig({ withTab = false, create = createCli } = {}) {
  const rig = {};
  let pages = 0;
  before(async () => {
    [rig.site, rig.endpoint] = await Promise.all([startSite(), startModel()]);
    rig.cli = create(rig.endpoint.env);
    rig.model = findModel(undefined, rig.endpoint.env);
    rig.options = { model: rig.model, home: rig.cli.home };
    if (withTab) rig.tab = await openTab({ home: rig.cli.home, engine: 'cdp', headless: true });
  });
  beforeEach(() => {
    rig.endpoint.script();
    rig.site.takeReports();
  });
  after(async () => {
    await rig.tab?.close();
    await rig.cli.dispose();
    rig.site.stop();
    rig.endpoint.stop();
  });
  rig.open = async (html, path = `/page-${++pages}`) => {
    const url = rig.site.route(path, html);
    await (withTab ? rig.tab.navigate(url) : rig.cli.ok('navigate', url));
    return url;
  };
  return rig;
}
