import { isUtf8 } from 'node:buffer';
import { accessSync, constants, mkdirSync, realpathSync, statSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join, resolve, sep } from 'node:path';
import { BrowserError, messageOf } from '../errors.js';
import input from './stdin.cjs';

/** A command may run in the daemon, where these names mean the daemon's descriptors and not the caller's. */
function resolveUserPath(path: string, cwd: string): string {
  const file = resolve(cwd, path);
  if (!/^\/(dev\/(std(in|out|err)$|fd\/)|proc\/self\/)/.test(file)) return file;
  throw new BrowserError('INVALID_INPUT', `${file} is a stream. Name a file.`);
}

/** The absolute path of a file or folder that the user named, once known to be readable. A folder's ends in a separator. */
export function resolveUpload(path: string, cwd: string): string {
  const file = resolveUserPath(path, cwd);
  try {
    accessSync(file, constants.R_OK);
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw new BrowserError('INVALID_INPUT', missing ? `No such file: ${file}` : `Cannot read: ${messageOf(error)}`);
  }
  return statSync(file).isDirectory() ? join(file, sep) : file;
}

export function resolveInputFile(path: string, cwd: string): string {
  const file = resolveUpload(path, cwd);
  if (file.endsWith(sep)) throw new BrowserError('INVALID_INPUT', `${resolve(file)} is a folder. Name a file.`);
  return file;
}

/** Absolute paths, by the names that the user gave. */
export function resolveInputFiles(paths: string[] | undefined, cwd: string): Record<string, string> {
  return Object.fromEntries(paths?.map((path) => [path, resolveUpload(path, cwd)]) ?? []);
}

export const { MAX_INPUT_BYTES } = input;

function checkSize(bytes: number, source: string): void {
  if (bytes <= MAX_INPUT_BYTES) return;
  throw new BrowserError('INVALID_INPUT', `${source} is larger than the limit of ${MAX_INPUT_BYTES / 1e6} MB.`);
}

/** By byte order mark. Windows PowerShell's `>` and a spreadsheet's "Unicode text" write UTF-16. */
const ENCODINGS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** Input as text, without its byte order mark. `source` names it in an error. */
export function decodeText(bytes: Uint8Array, source: string): string {
  checkSize(bytes.length, source);
  const wide = ENCODINGS[Buffer.from(bytes.subarray(0, 2)).toString('hex')];
  const text = new TextDecoder(wide).decode(bytes);
  if ((wide ? !text.includes('\uFFFD') : isUtf8(bytes)) && !text.includes('\0')) return text;
  throw new BrowserError('INVALID_INPUT', `${source} is not UTF-8 text. Save it with the encoding UTF-8.`);
}

export async function readTextFile(path: string, cwd: string): Promise<string> {
  const file = resolveInputFile(path, cwd);
  checkSize(statSync(file).size, file);
  return decodeText(await readFile(file), file);
}

export function cannotWrite(file: string, cause: unknown): BrowserError {
  return new BrowserError('ENVIRONMENT', `Cannot write ${file} (${messageOf(cause)}). Choose another path.`);
}

/** Where a file will go, behind any link. It is checked before a run, whose work a bad path would waste. */
export function prepareOutputPath(path: string, cwd: string): string {
  const named = resolve(cwd, path);
  try {
    const existing = statSync(named, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) throw new Error('it is not a plain file');
    const file = existing ? realpathSync(named) : named;
    mkdirSync(dirname(file), { recursive: true });
    for (const each of existing ? [dirname(file), file] : [dirname(file)]) accessSync(each, constants.W_OK);
    return file;
  } catch (error) {
    throw cannotWrite(named, error);
  }
}

/** Writes a file that the user named, creating its folder. A `secret` one is readable by the user alone. */
export async function writeOutputFile(
  path: string,
  cwd: string,
  content: Uint8Array | string,
  { secret = false } = {},
): Promise<string> {
  const file = resolveUserPath(path, cwd);
  try {
    await mkdir(dirname(file), { recursive: true });
    // A device or a named pipe must stay what it is.
    if (statSync(file, { throwIfNoEntry: false })?.isFile() === false) await writeFile(file, content);
    else (await import('./replace-file.js')).replaceFile(file, content, secret ? 0o600 : undefined);
    return file;
  } catch (error) {
    throw cannotWrite(file, error);
  }
}
