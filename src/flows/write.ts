import { accessSync, constants, mkdirSync, realpathSync, statSync } from 'node:fs';
import { chmod, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { BrowserError, messageOf } from '../errors.js';

function cannotWrite(file: string, cause: unknown): BrowserError {
  return new BrowserError('ENVIRONMENT', `Cannot write ${file} (${messageOf(cause)}). Choose another path.`);
}

/** Where a flow will go, behind any link. It is checked before the run, whose work a bad path would waste. */
export function prepareFlowPath(path: string, cwd: string): string {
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

/** Whatever happens meanwhile, the file holds its old text or all of the new one. */
export async function writeFlowFile(file: string, text: string): Promise<void> {
  const draft = `${file}.${crypto.randomUUID()}.tmp`;
  try {
    await writeFile(draft, text, { flag: 'wx', flush: true });
    const existing = statSync(file, { throwIfNoEntry: false });
    if (existing) await chmod(draft, existing.mode);
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true });
    throw cannotWrite(file, error);
  }
}
