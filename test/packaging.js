// Installs the project outside the checkout, as users do, and uses it: `node test/packaging.js [--git]`.
// It is not part of `npm test`, since it needs the npm registry.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { startChromedriver } from './support/chromedriver.js';
import { createCli, freePort, ROOT } from './support/cli.js';
import { addSignupForm, startSite } from './support/site.js';

const GOAL = 'fill City with Oslo; click "Register"; expect "Joined: ||Oslo"';

const cli = createCli();
const { folder } = cli;
const prefix = join(folder, 'global');
const [site, driver] = await Promise.all([startSite(), startChromedriver()]);
const form = addSignupForm(site);

async function run(program, ...args) {
  const options = { cwd: folder, env: { ...cli.env, ...driver.env } };
  const { stdout } = await promisify(execFile)(program, args, options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout.trim();
}
const bin = (name, ...args) => run(join(prefix, 'bin', name), ...args);
const pack = async (path) => join(folder, (await run('npm', 'pack', '--silent', path)).split('\n').at(-1));

async function completesGoal(name, ...args) {
  assert.equal(JSON.parse(await bin(name, ...args, GOAL, '--url', form, '--json')).status, 'completed');
}

const CHECKS = {
  async 'installs globally'() {
    const source = process.argv.includes('--git')
      ? ['--install-links', '--allow-git=root', `git+${pathToFileURL(ROOT)}`]
      : ['--ignore-scripts', await pack(ROOT)];
    await run('npm', 'install', '--global', '--prefix', prefix, '--no-audit', '--no-fund', ...source);
  },
  async 'each bin runs a goal on the cdp engine, and the history has them'() {
    await completesGoal('praisonai', 'browser', 'run', '--engine=cdp');
    await completesGoal('praisonai-browser', 'run', '--engine=cdp', '--record-video');
    await completesGoal('browser', 'run', '--engine=cdp');
    assert.equal(JSON.parse(await bin('browser', 'sessions')).sessions.length, 3);
    await bin('browser', 'close', '--all');
  },
  async 'doctor opens the database'() {
    assert.match(await bin('praisonai-browser', 'doctor', 'db'), /intact \(3 session/);
  },
  async 'runs a goal on the extension engine'() {
    await completesGoal('praisonai-browser', 'launch', '--engine=extension', `--server-port=${await freePort()}`);
  },
  'runs a goal on the playwright engine': () => completesGoal('praisonai-browser', 'run', '--engine=playwright'),
  async 'installs engine-grid from its tarball, and runs a goal on it'() {
    await bin('praisonai', 'plugins', 'install', await pack(join(ROOT, 'plugins', 'engine-grid')));
    await completesGoal('praisonai-browser', 'run', '--engine=grid');
    assert.deepEqual(await driver.sessions(), []);
  },
  async 'ships the completion scripts'() {
    assert.match(await bin('praisonai', 'autocomplete', 'script', 'bash'), /^complete /m);
  },
  async 'the library imports, with its types'() {
    mkdirSync(join(folder, 'node_modules', '@types'), { recursive: true });
    symlinkSync(join(prefix, 'lib/node_modules/praisonai-browser'), join(folder, 'node_modules/praisonai-browser'));
    symlinkSync(join(ROOT, 'node_modules/@types/node'), join(folder, 'node_modules/@types/node'));
    writeFileSync(
      join(folder, 'use.mts'),
      `import { CDPBrowserAgent, PlaywrightBrowserAgent } from 'praisonai-browser';
      import type { Engine } from 'praisonai-browser/plugin';
      // @ts-expect-error: this would pass if the types were missing
      export const engine: Engine = {};
      // @ts-expect-error
      export const wrong = () => new PlaywrightBrowserAgent({ browserType: 'opera' });
      const { status } = await new CDPBrowserAgent({ headless: true }).run(${JSON.stringify(GOAL)}, { startUrl: '${form}' });
      console.log(status);`,
    );
    const options = ['--strict', '--module', 'nodenext', '--target', 'esnext', '--types', 'node'];
    await run(process.execPath, join(ROOT, 'node_modules/typescript/bin/tsc'), ...options, 'use.mts');
    assert.equal(await run(process.execPath, 'use.mjs'), 'completed');
  },
};

try {
  for (const [title, check] of Object.entries(CHECKS)) {
    await check();
    console.log(`ok: ${title}`);
  }
} finally {
  await bin('browser', 'close', '--all').catch(() => {});
  await Promise.all([cli.dispose(), driver.stop(), site.stop()]);
}
