import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The files in a state folder, outside the browsers' own profiles, that hold this text. */
export function filesHolding(home, text) {
  return readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.parentPath.includes('profiles'))
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => readFileSync(path).includes(text));
}
