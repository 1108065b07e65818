import { existsSync, linkSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import { defaultHome, makePrivateFolder } from '../cli/settings.js';
import type { Env } from '../engine/engine.js';
import { PACKAGE_ROOT } from '../engine/host.js';
import { BrowserError } from '../errors.js';
import { DEFAULT_BRIDGE_PORT, PAIRING_FILE, type Pairing, randomHex } from './handshake.js';

const MIN_TOKEN_LENGTH = 16;

export const BUILT_EXTENSION = join(PACKAGE_ROOT, 'extension', 'dist');

export interface BridgeAddress {
  host: string;
  port: number;
}

/** Where a state folder's bridge last listened. */
export interface BridgeRecord extends BridgeAddress {
  /** Unix milliseconds. */
  startedAt?: number;
}

/** A state folder, and the environment that may set its token. */
export interface PairingScope {
  home: string;
  env: Env;
}

const hostAndPort = ({ host, port }: BridgeAddress): string => `${isIPv6(host) ? `[${host}]` : host}:${port}`;
export const socketUrl = (address: BridgeAddress): string => `ws://${hostAndPort(address)}/ws`;
export const healthUrl = (address: BridgeAddress): string => `http://${hostAndPort(address)}/health`;

export const tokenFile = (home: string): string => join(home, 'browser', 'bridge-token');
const recordFile = (home: string): string => join(home, 'browser', 'bridge.json');
const launchedFolders = (home: string): string => join(home, 'browser', 'extension', 'launched');

/** The folder for the user's own Chrome or, given a name, the one for a browser that `launch` starts. */
export function extensionFolder(home: string, browser?: string): string {
  return browser ? join(launchedFolders(home), browser) : join(home, 'browser', 'extension', 'dist');
}

/** Readers, Chrome among them, never see half a file. */
function writePrivateFile(path: string, content: string | Buffer, publish = renameSync): void {
  const draft = `${path}.${process.pid}.draft`;
  writeFileSync(draft, content, { mode: 0o600 });
  try {
    publish(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** `PRAISONAI_BROWSER_TOKEN`, else the state folder's token, which is made at first use. */
export function readToken({ home, env }: PairingScope): string {
  const file = tokenFile(home);
  if (!env.PRAISONAI_BROWSER_TOKEN && !existsSync(file)) {
    makePrivateFolder(home, 'browser');
    try {
      // A link fails if the file is there, so of two first users only one sets the token.
      writePrivateFile(file, `${randomHex()}\n`, linkSync);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
  const token = (env.PRAISONAI_BROWSER_TOKEN || readFileSync(file, 'utf8')).trim();
  if (token.length >= MIN_TOKEN_LENGTH) return token;
  const wayOut = env.PRAISONAI_BROWSER_TOKEN
    ? 'Set PRAISONAI_BROWSER_TOKEN to a long random value, or unset it.'
    : `Delete ${file} to have a new one made.`;
  throw new BrowserError('ENVIRONMENT', `The bridge's token is shorter than ${MIN_TOKEN_LENGTH} characters. ${wayOut}`);
}

export function readBridgeRecord(home: string): BridgeRecord | undefined {
  try {
    const record: BridgeRecord = JSON.parse(readFileSync(recordFile(home), 'utf8'));
    return typeof record.host === 'string' && Number.isInteger(record.port) ? record : undefined;
  } catch {
    // The next bridge writes it anew.
    return undefined;
  }
}

/**
 * Where to look for a state folder's bridge. Nowhere, for a folder other than the default that never had one:
 * whatever is on the default port then belongs to another folder.
 */
export function findBridge({ home, env }: PairingScope, port?: number): BridgeRecord | undefined {
  const record = readBridgeRecord(home);
  if (record && (port === undefined || port === record.port)) return record;
  const mayUseDefault = home === defaultHome() || Boolean(env.PRAISONAI_BROWSER_TOKEN);
  return port !== undefined || mayUseDefault ? { host: '127.0.0.1', port: port ?? DEFAULT_BRIDGE_PORT } : undefined;
}

function pairFolder(scope: PairingScope, address: BridgeAddress | undefined, browser?: string): void {
  const pairing: Pairing = { url: address && socketUrl(address), token: readToken(scope), browser };
  writePrivateFile(join(extensionFolder(scope.home, browser), PAIRING_FILE), JSON.stringify(pairing));
}

/** Points later commands, and every folder of the extension, at this address. The extension rereads it to reconnect. */
export function recordBridge(scope: PairingScope, record: BridgeRecord): void {
  const { home } = scope;
  makePrivateFolder(home, 'browser');
  writePrivateFile(recordFile(home), JSON.stringify(record));
  const launched = existsSync(launchedFolders(home)) ? readdirSync(launchedFolders(home)) : [];
  for (const browser of [undefined, ...launched]) {
    if (existsSync(join(extensionFolder(home, browser), PAIRING_FILE))) pairFolder(scope, record, browser);
  }
}

/** Copies the extension into the state folder, pairs it, and gives the folder to load. */
export function placeExtension(scope: PairingScope, browser?: string, source = BUILT_EXTENSION): string {
  if (!existsSync(join(source, 'manifest.json'))) {
    throw new BrowserError('ENVIRONMENT', `There is no built extension in ${source}. Build it with: npm run build`);
  }
  const folder = makePrivateFolder(extensionFolder(scope.home, browser));
  copyChangedFiles(source, folder);
  pairFolder(scope, findBridge(scope), browser);
  return folder;
}

function copyChangedFiles(source: string, folder: string): void {
  for (const entry of readdirSync(source, { withFileTypes: true })) {
    const [from, to] = [join(source, entry.name), join(folder, entry.name)];
    if (entry.isDirectory()) {
      copyChangedFiles(from, makePrivateFolder(to));
    } else {
      const content = readFileSync(from);
      if (!existsSync(to) || !content.equals(readFileSync(to))) writePrivateFile(to, content);
    }
  }
}
