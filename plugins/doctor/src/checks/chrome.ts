import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { type CheckResult, connectCdpUrl, type DoctorContext, LocalBrowser, messageOf } from 'praisonai-browser/plugin';

const VERSION_TIMEOUT_MS = 10_000;
/** Following a navigation takes `Page.frameStartedNavigating`. It is the extension's `minimum_chrome_version` too. */
const OLDEST_CHROME = 136;

export async function checkInstalled({ home, caller: { env, signal } }: DoctorContext): Promise<CheckResult> {
  const path = new LocalBrowser({ home, env }).requireChrome();
  // On Windows, `--version` opens a window instead of printing.
  if (process.platform === 'win32') return { status: 'pass', message: `Chrome is at ${path}`, details: { path } };
  try {
    const { stdout } = await promisify(execFile)(path, ['--version'], { timeout: VERSION_TIMEOUT_MS, signal, env });
    const [, name, version = ''] = /^(.*?)\s*(\d+(?:\.\d+){3})/m.exec(stdout) ?? [];
    if (!version) throw new Error('it printed no version');
    const details = { path, version };
    const isRecent = Number.parseInt(version, 10) >= OLDEST_CHROME;
    const verdict = isRecent ? `at ${path}` : `is too old. Update it to ${OLDEST_CHROME} or later.`;
    return { status: isRecent ? 'pass' : 'fail', message: `${name} ${version} ${verdict}`, details };
  } catch (error) {
    const fix = 'Name another with CHROME_PATH, or run: praisonai browser chrome install';
    return { status: 'fail', message: `${path} does not run as Chrome does: ${messageOf(error).trim()}\n${fix}` };
  }
}

export async function checkDebugPort({ flags: { port }, caller: { signal } }: DoctorContext): Promise<CheckResult> {
  const browser = await connectCdpUrl(`http://127.0.0.1:${port}`, { signal });
  await browser.close();
  return { status: 'pass', message: `${browser.status.version} answers on debug port ${port}` };
}

export async function checkRunning({ host }: DoctorContext): Promise<CheckResult> {
  const browsers = await host.runningBrowsers();
  if (browsers.length === 0) return { status: 'skip', message: 'No browser is running; the first command starts one' };
  const list = browsers.map(({ engine, profile }) => `${profile} (${engine})`).join(', ');
  return { status: 'pass', message: `Running: ${list}`, details: { browsers } };
}
