import { statSync } from 'node:fs';
import { chmod, rename, rm, writeFile } from 'node:fs/promises';
import { cannotWrite } from '../../system/files.js';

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
