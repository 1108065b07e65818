import { accessSync, constants, mkdirSync, realpathSync, statSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join, resolve, sep } from 'node:path';
import { BrowserError, messageOf, refuseInput } from '../errors.js';
import { option } from '../options.js';
import input from './stdin.cjs';

/** A command may run in the daemon, where these names mean the daemon's descriptors and not the caller's. */
function resolveUserPath(path: string, cwd: string): string {
  const file = resolve(cwd, path);
  if (!/^\/(dev\/(std(in|out|err)$|fd\/)|proc\/self\/)/.test(file)) return file;
  refuseInput(`${file} is a stream. Name a file.`);
}

/** The absolute path of a file or folder that the user named, once known to be readable. A folder's ends in a separator. */
export function resolveUpload(path: string, cwd: string): string {
  const file = resolveUserPath(path, cwd);
  try {
    accessSync(file, constants.R_OK);
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    refuseInput(missing ? `No such file: ${file}` : `Cannot read: ${messageOf(error)}`);
  }
  return statSync(file).isDirectory() ? join(file, sep) : file;
}

export function resolveInputFile(path: string, cwd: string): string {
  const file = resolveUpload(path, cwd);
  if (file.endsWith(sep)) refuseInput(`${resolve(file)} is a folder. Name a file.`);
  return file;
}

/** Absolute paths, by the names that the user gave. */
export function resolveInputFiles(paths: string[] | undefined, cwd: string): Record<string, string> {
  return Object.fromEntries(paths?.map((path) => [path, resolveUpload(path, cwd)]) ?? []);
}

export const { MAX_INPUT_BYTES } = input;

function checkSize(bytes: number, source: string): void {
  if (bytes <= MAX_INPUT_BYTES) return;
  refuseInput(`${source} is larger than the limit of ${MAX_INPUT_BYTES / 1e6} MB.`);
}

/** By byte order mark. Windows PowerShell's `>` and a spreadsheet's "Unicode text" write UTF-16. */
const ENCODINGS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be', efbbbf: 'utf-8' };

/** By their first four bytes. */
const NOT_TEXT: Record<string, string> = {
  '504b0304': 'a workbook (.xlsx, .ods, .numbers) or another zip file',
  d0cf11e0: 'an Excel or Word file in the old format',
};

export interface Decoding {
  /** For input with no byte order mark. A caller that offers this option gives the key, so that errors name it. */
  encoding?: string;
}

function decoderFor(encoding: string): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    return refuseInput(`Unknown encoding: ${encoding}. Give one such as windows-1252, shift_jis or gbk.`);
  }
}

/** Input as text, without its byte order mark. `source` names it in an error. */
export function decodeText(bytes: Uint8Array, source: string, decoding: Decoding = {}): string {
  checkSize(bytes.length, source);
  const start = Buffer.from(bytes.subarray(0, 4)).toString('hex');
  if (NOT_TEXT[start]) refuseInput(`${source} is ${NOT_TEXT[start]}. Save it as text: a sheet as "CSV UTF-8".`);
  const marked = Object.entries(ENCODINGS).find(([mark]) => start.startsWith(mark))?.[1];
  const decoder = decoderFor(marked ?? decoding.encoding ?? 'utf-8');
  try {
    const text = decoder.decode(bytes);
    if (!text.includes('\0')) return text;
  } catch {
    // It is refused below.
  }
  const orName = 'encoding' in decoding ? `, or name its own, as in ${option('encoding', 'windows-1252')}` : '';
  return refuseInput(
    `${source} is not ${decoding.encoding ?? 'UTF-8'} text. Save it with the encoding UTF-8${orName}.`,
  );
}

export async function readTextFile(path: string, cwd: string, decoding?: Decoding): Promise<string> {
  const file = resolveInputFile(path, cwd);
  checkSize(statSync(file).size, file);
  return decodeText(await readFile(file), file, decoding);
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

/**
 * Writes a file that the user named, creating its folder. A `secret` one is readable by the user alone.
 * Without `force`, it replaces only an earlier output of the same kind.
 */
export async function writeOutputFile(
  path: string,
  cwd: string,
  content: Uint8Array | string,
  { secret, force }: { secret?: boolean; force?: boolean } = {},
): Promise<string> {
  const file = resolveUserPath(path, cwd);
  try {
    await mkdir(dirname(file), { recursive: true });
    const existing = statSync(file, { throwIfNoEntry: false });
    if (existing?.isFile() && !force) (await import('./replaceable.js')).checkReplaceable(file, content);
    // A device or a named pipe must stay what it is.
    if (existing && !existing.isFile()) await writeFile(file, content);
    else (await import('./replace-file.js')).replaceFile(file, content, secret ? 0o600 : undefined);
    return file;
  } catch (error) {
    throw error instanceof BrowserError ? error : cannotWrite(file, error);
  }
}
