import type * as ResultFile from './result-file.js';

export * from '../../cli/run/bulk-flags.js';
export { describeResult } from '../../cli/run/progress.js';
export { readData } from './data.js';
export { requestFor, requireIsolation, runRow, SetupWatch } from './pool.js';
export * from './results.js';
export { atLineOf, readGoals, type Task, type Work } from './tasks.js';

/** Results as the text of a file. Every command loads this API, so the CSV library waits until it is needed. */
export async function formatResults(...args: Parameters<typeof ResultFile.formatResults>): Promise<string> {
  return (await import('./result-file.js')).formatResults(...args);
}
