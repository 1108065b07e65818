import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const BENCH = fileURLToPath(new URL('..', import.meta.url));

/** A path among the benchmark's own packages. */
export const installed = (path) => join(BENCH, 'node_modules', path);
