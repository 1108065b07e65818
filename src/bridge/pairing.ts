import { existsSync, linkSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BrowserError } from '../errors.js';
import { PACKAGE_ROOT } from '../host/host.js';
import { replaceFile } from '../system/replace-file.js';
import { makePrivateFolder } from '../system/settings.js';
import {
  type BridgeAddress,
  type BridgeRecord,
  findBridge,
  type PairingScope,
  recordFile,
  socketUrl,
} from './address.js';
import { PAIRING_FILE, type Pairing, randomHex } from './handshake.js';

const MIN_TOKEN_LENGTH = 16;

export const BUILT_EXTENSION = join(PACKAGE_ROOT, 'extension', 'dist');

export const tokenFile = (home: string): string => join(home, 'browser', 'bridge-token');
const launchedFolders = (home: string): string => join(home, 'browser', 'extension', 'launched');

/** The folder for the user's own Chrome or, given a name, the one for a browser that `launch` starts. */
export function extensionFolder(home: string, browser?: string): string {
  return browser ? join(launchedFolders(home), browser) : join(home, 'browser', 'extension', 'dist');
}

/** Windows refuses to replace a file that Chrome is reading, so one that is right already is left alone. */
function updateFile(path: string, content: Buffer): void {
  if (!existsSync(path) || !content.equals(readFileSync(path))) replaceFile(path, content, 0o600);
}

/** `PRAISONAI_BROWSER_TOKEN`, else the state folder's token, which is made at first use. */
export function readToken({ home, env }: PairingScope): string {
  const file = tokenFile(home);
  if (!env.PRAISONAI_BROWSER_TOKEN && !existsSync(file)) {
    makePrivateFolder(home, 'browser');
    const draft = `${file}.${process.pid}`;
    writeFileSync(draft, `${randomHex()}\n`, { mode: 0o600 });
    try {
      // A link fails if the file is there, so of two first users only one sets the token.
      linkSync(draft, file);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    } finally {
      rmSync(draft);
    }
  }
  const token = (env.PRAISONAI_BROWSER_TOKEN || readFileSync(file, 'utf8')).trim();
  if (token.length >= MIN_TOKEN_LENGTH) return token;
  const wayOut = env.PRAISONAI_BROWSER_TOKEN
    ? 'Set PRAISONAI_BROWSER_TOKEN to a long random value, or unset it.'
    : `Delete ${file} to have a new one made.`;
  throw new BrowserError('ENVIRONMENT', `The bridge's token is shorter than ${MIN_TOKEN_LENGTH} characters. ${wayOut}`);
}

function pairFolder(scope: PairingScope, address: BridgeAddress | undefined, browser?: string): void {
  const pairing: Pairing = { url: address && socketUrl(address), token: readToken(scope), browser };
  updateFile(join(extensionFolder(scope.home, browser), PAIRING_FILE), Buffer.from(JSON.stringify(pairing)));
}

/** Points later commands, and every folder of the extension, at this address. The extension rereads it to reconnect. */
export function recordBridge(scope: PairingScope, record: BridgeRecord): void {
  const { home } = scope;
  makePrivateFolder(home, 'browser');
  replaceFile(recordFile(home), JSON.stringify(record), 0o600);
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
    if (entry.isDirectory()) copyChangedFiles(from, makePrivateFolder(to));
    else updateFile(to, readFileSync(from));
  }
}
