import { existsSync, statSync } from 'node:fs';
import { Bridge, type BrowserHook, type CheckResult } from 'praisonai-browser/plugin';

async function checkSafeguards({ safeguardsOff: set }: Bridge): Promise<CheckResult> {
  if (set.length === 0) return { status: 'pass', message: "The bridge's safeguards are on" };
  return { status: 'warn', message: `A safeguard is off. Unless you need that, unset ${set.join(' and ')}.` };
}

async function checkServer(bridge: Bridge): Promise<CheckResult> {
  const health = await bridge.health();
  const activity = health.extension_busy ? `running session ${health.active_session_id}` : 'idle';
  return {
    status: 'pass',
    message: `Bridge is up at ${Bridge.urlsOf(bridge.address).health} (${activity})`,
    details: { ...health },
  };
}

async function checkToken(bridge: Bridge): Promise<CheckResult> {
  const file = bridge.tokenFile;
  const fromEnv = Boolean(bridge.env.PRAISONAI_BROWSER_TOKEN);
  if (!fromEnv && !existsSync(file))
    return { status: 'skip', message: 'No pairing token yet; the first bridge makes one' };
  bridge.readToken();
  if (fromEnv) return { status: 'pass', message: 'The pairing token comes from PRAISONAI_BROWSER_TOKEN' };
  if (process.platform !== 'win32' && statSync(file).mode & 0o077) {
    return { status: 'fail', message: `Other users can read the pairing token. Fix it with: chmod 600 ${file}` };
  }
  return { status: 'pass', message: 'The pairing token is private', details: { file } };
}

async function checkPairing(bridge: Bridge): Promise<CheckResult> {
  await using client = await bridge.connect();
  client.send({ type: 'ping' });
  await client.next(({ type }) => type === 'pong' || undefined, 3000);
  const { socket } = Bridge.urlsOf(client.address);
  return { status: 'pass', message: `Bridge at ${socket} holds the token and answers a ping` };
}

const doctor: BrowserHook<'browser:doctor'> = async ({ doctor: { home, caller, flags } }) => {
  const bridge = new Bridge({ home, env: caller.env }, flags['server-port'] as number | undefined);
  return [
    { group: 'server', name: 'Bridge server', run: () => checkServer(bridge) },
    { group: 'bridge', name: 'Pairing token', run: () => checkToken(bridge) },
    { group: 'bridge', name: 'Bridge pairing', run: () => checkPairing(bridge) },
    { group: 'bridge', name: 'Safeguards', run: () => checkSafeguards(bridge) },
  ];
};

export default doctor;
