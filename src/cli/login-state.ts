import { BrowserError } from '../errors.js';
import { type StorageState, storageStateSchema } from '../page/storage-state.js';
import { readTextFile } from '../system/files.js';

/** Reads a file in Playwright's storageState format. No error repeats its content, which is a login. */
export async function readLoginState(path: string, cwd: string): Promise<StorageState> {
  const refusal = (cause: string): BrowserError =>
    new BrowserError('INVALID_INPUT', `${path} is not a login state: ${cause}. Write one with "state save".`);
  const text = await readTextFile(path, cwd);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    const position = /position (\d+)/.exec((error as Error).message)?.[1];
    const where = position ? ` at line ${text.slice(0, Number(position)).split('\n').length}` : '';
    throw refusal(`it is not valid JSON${where}`);
  }
  const parsed = storageStateSchema.safeParse(json);
  if (parsed.success) return parsed.data;
  const [{ path: field = [], message = '' } = {}] = parsed.error.issues;
  throw refusal(`${field.join('.') || 'its top level'}: ${message}`);
}
