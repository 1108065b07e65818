/** Follows from the `key` in the extension's manifest, so it is the same in every folder and profile. */
export const EXTENSION_ID = 'pbpbjfagjaieedjlkfahbophngobdpkc';
export const EXTENSION_ORIGIN = `chrome-extension://${EXTENSION_ID}`;

export const DEFAULT_BRIDGE_PORT = 8765;
export const HEARTBEAT_MS = 20_000;
export const HANDSHAKE_MS = 5000;
/** Below the 64 MiB that Chrome lets pass between the parts of an extension. */
export const MAX_MESSAGE_BYTES = 50 * 1024 * 1024;

/** The file that pairs a folder of the extension with a bridge. */
export const PAIRING_FILE = 'pairing.json';

export interface Pairing {
  /** Absent until the state folder has had a bridge. */
  url?: string;
  token: string;
  /** Names the profile, in a folder made for a browser that `launch` starts. */
  browser?: string;
}

/** What both proofs cover. `host` is the address dialled, so a proof relayed from another port is worthless. */
export interface Exchange {
  host: string;
  bridgeChallenge: string;
  clientChallenge: string;
}

type Side = 'bridge' | 'client';

const encoder = new TextEncoder();
const toHex = (bytes: Uint8Array): string => Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');

export function randomHex(): string {
  return toHex(crypto.getRandomValues(new Uint8Array(32)));
}

export async function prove(token: string, side: Side, exchange: Exchange): Promise<string> {
  const algorithm = { name: 'HMAC', hash: 'SHA-256' };
  const key = await crypto.subtle.importKey('raw', encoder.encode(token), algorithm, false, ['sign']);
  const claim = JSON.stringify([side, exchange.host, exchange.bridgeChallenge, exchange.clientChallenge]);
  return toHex(new Uint8Array(await crypto.subtle.sign(algorithm, key, encoder.encode(claim))));
}

/** A timing attack learns nothing from this comparison: each pair of challenges allows only one attempt. */
export async function isProof(proof: unknown, token: string, side: Side, exchange: Exchange): Promise<boolean> {
  return proof === (await prove(token, side, exchange));
}

/** `localhost` may resolve to another program on ::1 while the bridge listens on 127.0.0.1, so use the latter. */
export function dialUrl(url: string): URL {
  const address = new URL(url);
  if (address.hostname === 'localhost') address.hostname = '127.0.0.1';
  return address;
}

export interface Greeter {
  send(message: object): void;
  /** The next message, which nothing has checked yet. */
  next(): Promise<Record<string, unknown>>;
}

/** The client's half of the mutual challenge. False: the other side does not hold the token. */
export async function greet(socket: Greeter, url: URL, token: string, identity: object): Promise<boolean> {
  const { challenge } = await socket.next();
  if (typeof challenge !== 'string') return false;
  const exchange = { host: url.host, bridgeChallenge: challenge, clientChallenge: randomHex() };
  const proof = await prove(token, 'client', exchange);
  const reply = socket.next();
  socket.send({ type: 'register', ...identity, challenge: exchange.clientChallenge, proof });
  return isProof((await reply).proof, token, 'bridge', exchange);
}
