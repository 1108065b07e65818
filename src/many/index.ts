export { readData } from './data.js';
export * from './flags.js';
export { requestFor, requireIsolation, runRow, SetupWatch } from './pool.js';
export { describeResult } from './progress.js';
export * from './results.js';
export { atLineOf, readGoals, type Task, type Work } from './tasks.js';
