import { existsSync, statSync } from 'node:fs';
import {
  type BrowserHook,
  type CheckResult,
  connectBridge,
  healthUrl,
  type PairingScope,
  readHealth,
  readToken,
  requireBridge,
  socketUrl,
  tokenFile,
} from 'praisonai-browser/plugin';
import { switchesSet } from '../safeguards.js';

async function checkSafeguards({ env }: PairingScope): Promise<CheckResult> {
  const set = switchesSet(env);
  if (set.length === 0) return { status: 'pass', message: "The bridge's safeguards are on" };
  return { status: 'warn', message: `A safeguard is off. Unless you need that, unset ${set.join(' and ')}.` };
}

async function checkServer(scope: PairingScope, port?: number): Promise<CheckResult> {
  const address = requireBridge(scope, port);
  const health = await readHealth(address);
  const activity = health.extension_busy ? `running session ${health.active_session_id}` : 'idle';
  return { status: 'pass', message: `Bridge is up at ${healthUrl(address)} (${activity})`, details: { ...health } };
}

async function checkToken(scope: PairingScope): Promise<CheckResult> {
  const file = tokenFile(scope.home);
  const fromEnv = Boolean(scope.env.PRAISONAI_BROWSER_TOKEN);
  if (!fromEnv && !existsSync(file))
    return { status: 'skip', message: 'No pairing token yet; the first bridge makes one' };
  readToken(scope);
  if (fromEnv) return { status: 'pass', message: 'The pairing token comes from PRAISONAI_BROWSER_TOKEN' };
  if (process.platform !== 'win32' && statSync(file).mode & 0o077) {
    return { status: 'fail', message: `Other users can read the pairing token. Fix it with: chmod 600 ${file}` };
  }
  return { status: 'pass', message: 'The pairing token is private', details: { file } };
}

async function checkPairing(scope: PairingScope, port?: number): Promise<CheckResult> {
  const bridge = await connectBridge(scope, port);
  try {
    bridge.send({ type: 'ping' });
    await bridge.next(({ type }) => type === 'pong' || undefined, 3000);
    return { status: 'pass', message: `Bridge at ${socketUrl(bridge.address)} holds the token and answers a ping` };
  } finally {
    await bridge.close();
  }
}

const doctor: BrowserHook<'browser:doctor'> = async ({ doctor: { home, caller, flags } }) => {
  const scope = { home, env: caller.env };
  const port = flags['server-port'] as number | undefined;
  return [
    { group: 'server', name: 'Bridge server', run: () => checkServer(scope, port) },
    { group: 'bridge', name: 'Pairing token', run: () => checkToken(scope) },
    { group: 'bridge', name: 'Bridge pairing', run: () => checkPairing(scope, port) },
    { group: 'bridge', name: 'Safeguards', run: () => checkSafeguards(scope) },
  ];
};

export default doctor;
