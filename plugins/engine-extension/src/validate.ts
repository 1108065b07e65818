import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Bridge, BrowserError, messageOf } from 'praisonai-browser/plugin';

const { id: EXTENSION_ID, pairingFile: PAIRING_FILE } = Bridge.extension;

interface Manifest {
  manifest_version?: number;
  name?: string;
  version?: string;
  key?: string;
  permissions?: string[];
  icons?: Record<string, string>;
  background?: { service_worker?: string };
  side_panel?: { default_path?: string };
}

export interface ExtensionInfo {
  path: string;
  name: string;
  version: string;
  id: string;
  paired: boolean;
}

const NEEDED_PERMISSIONS = ['debugger', 'offscreen', 'sidePanel', 'storage', 'tabs'];
/** Those that the manifest does not name. */
const NEEDED_FILES = ['offscreen.html', 'offscreen.js', 'content.js', 'sidepanel.js'];

/** Chrome's id for a key: the start of its SHA-256, in the digits a to p. */
function idOf(key: string): string {
  const hex = createHash('sha256').update(Buffer.from(key, 'base64')).digest('hex').slice(0, 32);
  return [...hex].map((digit) => String.fromCharCode(97 + Number.parseInt(digit, 16))).join('');
}

function faultsOf(manifest: Manifest, folder: string): string[] {
  const { background, side_panel, icons = {}, permissions, key } = manifest;
  const files = [background?.service_worker, side_panel?.default_path, ...Object.values(icons ?? {}), ...NEEDED_FILES];
  const granted = Array.isArray(permissions) ? permissions : [];
  const faults = [
    manifest.manifest_version !== 3 && 'manifest_version is not 3',
    !(manifest.name && manifest.version) && 'it has no name or no version',
    !background?.service_worker && 'it has no service worker',
    idOf(String(key)) !== EXTENSION_ID && `its key does not give the id ${EXTENSION_ID}, which alone the bridge admits`,
    ...NEEDED_PERMISSIONS.map((name) => !granted.includes(name) && `it lacks the permission ${name}`),
    ...files.map((file) => file && !existsSync(join(folder, String(file))) && `${file} is missing`),
  ];
  return faults.filter((fault) => typeof fault === 'string' && fault !== '') as string[];
}

/** Describes a built copy of this extension, or throws with all that is wrong with the folder. */
export function inspectExtension(folder: string): ExtensionInfo {
  const invalid = (faults: string[]): BrowserError =>
    new BrowserError(
      'INVALID_INPUT',
      `${folder} is not a working PraisonAI extension:\n${faults.map((fault) => `  - ${fault}\n`).join('')}For a folder that works, run: praisonai browser extension path`,
    );
  const file = join(folder, 'manifest.json');
  if (!existsSync(file)) throw invalid(['it has no manifest.json']);
  let manifest: Manifest;
  try {
    manifest = { ...JSON.parse(new TextDecoder().decode(readFileSync(file))) };
  } catch (error) {
    throw invalid([`manifest.json is not JSON in UTF-8 (${messageOf(error)})`]);
  }
  const faults = faultsOf(manifest, folder);
  if (faults.length > 0) throw invalid(faults);
  const { name = '', version = '' } = manifest;
  return { path: folder, name, version, id: EXTENSION_ID, paired: existsSync(join(folder, PAIRING_FILE)) };
}
