// What the journals of results and of rows share.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { messageOf, refuseInput } from '../../errors.js';
import { isRecord, parseJson } from '../../text.js';

export const readIfThere = (path: string): string => (existsSync(path) ? readFileSync(path, 'utf8') : '');
export const toLine = (value: object): string => `${JSON.stringify(value)}\n`;

/**
 * Keeps other runs from writing `output`, until the returned function is called. SQLite takes the operating system's
 * lock, which a killed process loses at once and a suspended one keeps.
 */
export function lockOutput(output: string): () => void {
  const path = `${output}.journal.lock`;
  const lock = new DatabaseSync(path);
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    refuseInput(`Another run is writing ${output} (${messageOf(error)}). Wait for it to end.`);
  }
  return () => {
    lock.close();
    rmSync(path, { force: true });
  };
}

/** The entries of a journal, if there is one. Its first line must have the fields of `head`. */
export function readJournal<Entry>(path: string, head: object): Entry[] {
  // Drop an unfinished last line: a crash cut it off, and nothing is done until its line is complete.
  const [first, ...entries] = readIfThere(path)
    .split('\n')
    .slice(0, -1)
    .map((line, index) => {
      const entry = parseJson(line);
      return isRecord(entry)
        ? entry
        : refuseInput(`${path} is damaged at line ${index + 1}, so there is no telling which rows have run.`);
    });
  if (first && Object.entries(head).some(([field, value]) => first[field] !== value))
    refuseInput(`${path} is not a journal that this release can read, or it is from another kind of run.`);
  return entries as Entry[];
}
