export { BrowserError, type ErrorCode } from './errors.js';
export * from './library/agents.js';
export * from './library/ai.js';
export * from './library/bridge-goal.js';
export type { BrowserOptions } from './library/options.js';
export * from './library/pages.js';
export { type BrowserTab, openTab, type TabOptions } from './library/tab.js';
export type {
  Action as BrowserAction,
  ActionArgs,
  ActionData,
  ActionName as BrowserActionType,
} from './page/actions.js';
export type * from './page/results.js';
export type { Snapshot as BrowserObservation } from './page/results.js';
export { renderResult } from './page/results.js';
export type { Cookie, StorageState } from './page/storage-state.js';
export type { CallOptions, ScreenFrame, Tab } from './page/tab.js';
export type { StoredSession as BrowserSession } from './runs/store/records.js';
