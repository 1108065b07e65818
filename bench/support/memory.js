import { execute } from './workspace.js';

export const MEMORY_LIMIT_MB = 120;

export async function residentMb(pid) {
  return Number(await execute('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;
}
