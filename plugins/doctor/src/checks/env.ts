import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { CheckResult, DoctorContext } from 'praisonai-browser/plugin';

const SETTING = /^(PRAISONAI_(HOME|BROWSER_)|BROWSER_(HEADLESS|TIMEOUT|CORS_ORIGINS)$|CHROME_PATH$)/;

export async function checkNode(): Promise<CheckResult> {
  const needed: string = createRequire(import.meta.url)('praisonai-browser/package.json').engines.node.slice(2);
  const { node } = process.versions;
  if (node.localeCompare(needed, 'en', { numeric: true }) >= 0) return { status: 'pass', message: `Node ${node}` };
  return { status: 'fail', message: `Node ${node} is too old. Install Node ${needed} or later.` };
}

export async function checkStateFolder({ home, host }: DoctorContext): Promise<CheckResult> {
  const isOpen = process.platform !== 'win32' && statSync(host.prepareHome()).mode & 0o077;
  if (!isOpen) return { status: 'pass', message: `State folder ${home} is writable and private` };
  return { status: 'warn', message: `Other users can look into the state folder. Fix it with: chmod 700 ${home}` };
}

export async function checkSettings({ host, caller: { env } }: DoctorContext): Promise<CheckResult> {
  const { engine } = host.settings;
  if (engine) await host.findEngine(engine);
  const names = Object.keys(env).filter((name) => SETTING.test(name) && env[name]);
  const details = Object.fromEntries(names.map((name) => [name, name.endsWith('_TOKEN') ? '(set)' : env[name]]));
  const listed = Object.entries(details).map(([name, value]) => `\n${name}=${value}`);
  return { status: 'pass', message: `Settings are valid${listed.join('')}`, details };
}

export async function checkEngines({ host }: DoctorContext): Promise<CheckResult> {
  const engines = (await host.engines()).map(({ name }) => name);
  return { status: 'pass', message: `Engines: ${engines.join(', ')}`, details: { engines } };
}

export async function checkDatabase({ host }: DoctorContext): Promise<CheckResult> {
  const details = await host.withHistory(async (store, path) => {
    await store.check();
    return { path, driver: store.driver, sessions: await store.count() };
  });
  const message = `Session database is intact (${details.sessions} session(s), through ${details.driver})`;
  return { status: 'pass', message, details };
}
