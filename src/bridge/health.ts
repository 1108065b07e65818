import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { BrowserError } from '../errors.js';
import { option } from '../options.js';
import { type BridgeAddress, healthUrl } from './address.js';
import type { Health } from './protocol.js';

const HEALTH_TIMEOUT_MS = 3000;

export class BridgeDown extends BrowserError {
  constructor(port: number) {
    super(
      'ENVIRONMENT',
      `Cannot reach PraisonAI Browser bridge
Cannot connect to PraisonAI Browser bridge at ws://localhost:${port}/ws

The bridge server is not running. In a separate terminal, start it with:
  praisonai browser start --port ${port}

Then verify it is up:
  curl http://localhost:${port}/health

Or start the bridge, Chrome and your goal in one command:
  praisonai browser launch "goal"

Note: this is the local bridge server, not your target site (${option('startUrl')}).`,
    );
  }
}

export function noExtension(address: BridgeAddress, profile?: string): BrowserError {
  return new BrowserError(
    'ENVIRONMENT',
    `Bridge is up but no extension is connected${profile ? ` for the profile ${profile}` : ''}
  1. Open Chrome with the PraisonAI extension and its side panel, or run: praisonai browser launch
  2. Verify: curl ${healthUrl(address)} (expect extension_connections >= 1)
  3. Use the side panel or the CLI, not both at once.
  4. Tip: ${option('engine', 'cdp')} needs no extension.`,
  );
}

/** Asks `/health`, which anything on the port can answer: only `BridgeClient` shows that it is our bridge. */
export async function readHealth(address: BridgeAddress): Promise<Health> {
  let body: unknown;
  try {
    const request = get(healthUrl(address), { agent: false, signal: AbortSignal.timeout(HEALTH_TIMEOUT_MS) });
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    request.on('error', () => response.destroy());
    body = await json(response);
  } catch {
    throw new BridgeDown(address.port);
  }
  const health = body as Health | null;
  const advice = `\n  Is another program on port ${address.port}? Check with: curl ${healthUrl(address)}`;
  if (health?.status !== 'ok') {
    throw new BrowserError('ENVIRONMENT', `Bridge returned an unexpected health response${advice}`);
  }
  if (!Number.isInteger(health.extension_connections) || health.extension_connections < 0) {
    throw new BrowserError('ENVIRONMENT', `Bridge returned an invalid connection count${advice}`);
  }
  return health;
}
