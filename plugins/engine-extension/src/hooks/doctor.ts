import { Bridge, type BrowserHook, type CheckResult, type DoctorContext, LocalBrowser } from 'praisonai-browser/plugin';
import { inspectExtension } from '../validate.js';

const CDP_TIMEOUT_MS = 2000;

async function checkFiles(): Promise<CheckResult> {
  const info = inspectExtension(Bridge.extension.built);
  return { status: 'pass', message: `Extension ${info.version} is built`, details: { ...info } };
}

async function checkConnection({ home, caller: { env }, flags }: DoctorContext): Promise<CheckResult> {
  const server = new Bridge({ home, env }, flags['server-port'] as number | undefined);
  const health = await server.health();
  const details = { ...health };
  if (health.extension_connections === 0) {
    const fix = 'Run: praisonai browser launch\nOr, for your everyday Chrome: praisonai browser extension path';
    return { status: 'fail', message: `No extension is connected to the bridge. ${fix}`, details };
  }
  const message = `Extension connected to bridge (${health.extension_connections} connection(s))`;
  // The bridge's own checks report a failure to connect.
  await using bridge = await server.connect().catch(() => undefined);
  const { version } = inspectExtension(Bridge.extension.built);
  const outdated = bridge?.extensions.find((each) => each.version !== version);
  if (!outdated) return { status: 'pass', message, details };
  const fix = `but one is version ${outdated.version}, not ${version}. Run: praisonai browser reload`;
  return { status: 'warn', message: `${message}, ${fix}`, details };
}

/** Only information: the extension works without a debug port. */
async function checkDebugPort({ home, caller: { env }, flags }: DoctorContext): Promise<CheckResult> {
  const port = new LocalBrowser({ home, env, port: flags.port as number | undefined }).debugPort;
  if (!port) return { status: 'skip', message: 'No debug port was looked at (name one with --port)' };
  const found = await fetch(`http://127.0.0.1:${port}/json/list`, { signal: AbortSignal.timeout(CDP_TIMEOUT_MS) })
    .then((response) => response.json())
    .then((targets: { url: string }[]) => targets.some(({ url }) => url.startsWith(Bridge.extension.origin)))
    .catch(() => false);
  if (found) return { status: 'pass', message: `Extension is loaded in the CDP Chrome on port ${port}` };
  return { status: 'skip', message: `Extension not in CDP Chrome on port ${port} (normal for daily 'Work' Chrome).` };
}

const doctor: BrowserHook<'browser:doctor'> = async ({ doctor: context }) => [
  { group: 'extension', name: 'Extension files', run: checkFiles },
  { group: 'extension', name: 'Extension connection', run: () => checkConnection(context) },
  { group: 'extension', name: 'Extension on the debug port', run: () => checkDebugPort(context) },
];

export default doctor;
