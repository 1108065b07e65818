import { constants, rmSync } from 'node:fs';
import { chmod, copyFile, mkdir, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join, parse, win32 } from 'node:path';
import type { DownloadStore } from '../cdp/transport.js';
import { makeTemporaryFolder } from './temporary.js';

const MAX_STEM_LENGTH = 50;

/** A page chooses the name, so it must not lead out of the folder, hide the file, or be one that Windows reserves. */
function safeName(suggested: string): { stem: string; extension: string } {
  const cleaned = win32
    .basename(suggested)
    .replace(/[\p{Cc}\p{Cf}<>:"|?*]/gu, '_')
    .replace(/^[. ]+|[. ]+$/g, '')
    .replace(/^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)/i, '_$1');
  const { name, ext } = parse(cleaned || 'download');
  // File systems allow 255 bytes, and a character takes up to four.
  const stem = Buffer.byteLength(name) > 4 * MAX_STEM_LENGTH ? [...name].slice(0, MAX_STEM_LENGTH).join('') : name;
  return { stem, extension: [...ext].slice(0, 12).join('') };
}

/** Tries `name`, `name (1)` and so on until `create`, which must refuse an existing file, succeeds. */
async function createUnique(folder: string, name: string, create: (path: string) => Promise<void>): Promise<string> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const { stem, extension } = safeName(name);
  for (let copy = 0; ; copy += 1) {
    const path = join(folder, copy === 0 ? stem + extension : `${stem} (${copy})${extension}`);
    try {
      await create(path);
      return path;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
}

/** Writes a private file under this base name or a numbered variant of it, never over another. Gives its path. */
export function writeNewFile(folder: string, name: string, content: Uint8Array | string): Promise<string> {
  return createUnique(folder, name, (path) => writeFile(path, content, { flag: 'wx', mode: 0o600 }));
}

/** Moves a finished file into a folder, named as by `writeNewFile`. */
export async function moveToNewFile(folder: string, name: string, source: string): Promise<string> {
  await chmod(source, 0o600);
  const mode = constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE;
  const path = await createUnique(folder, name, (destination) => copyFile(source, destination, mode));
  await rm(source, { force: true });
  return path;
}

/**
 * The browser downloads into a private folder, from which finished files are moved out. What a person downloads in a
 * tab that we do not drive goes to `strayDir`, by default where they would look for it.
 */
export function createDownloadStore(
  strayDir: string = join(homedir(), 'Downloads'),
  stagingParent?: string,
): DownloadStore & { dispose(): void } {
  const stagingDir = makeTemporaryFolder('downloads', stagingParent);
  return {
    stagingDir,
    strayDir,
    async keep(stagedName, name, folder) {
      const staged = join(stagingDir, basename(stagedName));
      const path = await moveToNewFile(folder, name, staged);
      // An extension in this browser knows the file only by its staged path. An empty note is still being written.
      await writeFile(`${staged}.kept`, path, { mode: 0o600 });
      return path;
    },
    write: (base64, name, folder) => writeNewFile(folder, name, Buffer.from(base64, 'base64')),
    dispose: () => rmSync(stagingDir, { recursive: true, force: true, maxRetries: 3 }),
  };
}

/** A folder in which new files never replace old ones, whatever name a page suggests. Each call gives the file's path. */
export class OutputFolder {
  constructor(readonly path: string) {}

  write(name: string, content: Uint8Array | string): Promise<string> {
    return writeNewFile(this.path, name, content);
  }

  moveIn(name: string, source: string): Promise<string> {
    return moveToNewFile(this.path, name, source);
  }
}
