/** The one public API for plugins. Heavy modules behind it load only when they are used. */

export * from './bridge/index.js';
export * from './cdp/index.js';
export * from './chrome/index.js';
export { BaseCommand, examplesOf, type Reply } from './cli/base-command.js';
export { BrowserCommand, type BrowserFlags, browserFlags, secondsFlag, varyFlag } from './cli/browser-command.js';
export * from './cli/caller.js';
export * from './cli/files.js';
export * from './cli/login-state.js';
export { colorsFor } from './cli/output.js';
export * from './cli/page-command.js';
export { describeBrowser } from './cli/running-browsers.js';
export * from './cli/screenshots.js';
export * from './cli/settings.js';
export * from './cli/text.js';
export type { BrowserFilter, RunningBrowser } from './daemon/protocol.js';
export { closeBrowsers, daemonStatus } from './daemon/remote.js';
export * from './deadline.js';
export type * from './engine/engine.js';
export type { BrowserHandle } from './engine/handle.js';
export * from './engine/hooks.js';
export { PACKAGE_ROOT } from './engine/host.js';
export { type OpenOptions, openBrowser, openTab } from './engine/open.js';
export * from './engine/registry.js';
export * from './errors.js';
export * from './library/options.js';
export * from './page/index.js';
export * from './run/index.js';
