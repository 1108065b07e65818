import { writeFileSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';

/** Whatever happens meanwhile, the file holds its old content or all of the new. With no `mode`, it keeps its own. */
export function replaceFile(path: string, content: Uint8Array | string, mode?: number): void {
  // The library's own write is one system call, which on a nearly full disk writes a part and reports no error.
  writeFileAtomic.sync(path, '', { mode, tmpfileCreated: (draft) => writeFileSync(draft, content) });
}
