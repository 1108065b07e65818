// The whole API for plugins. docs/plugins.md describes each name, and a test keeps them to 50.

export type { RunSubscriber } from './agent/loop/events.js';
export { Bridge } from './bridge/bridge.js';
export { pageCrashed } from './browser/cdp/page.js';
export { connectCdpUrl } from './browser/chrome/browser.js';
export { OutputFolder } from './browser/chrome/downloads.js';
export type { Browser, BrowserRequest, ConnectContext, Engine } from './browser/engine.js';
export { LocalBrowser } from './browser/local-browser.js';
export { PAGE_SCRIPTS } from './browser/page-scripts.js';
export { actionCommand } from './cli/action-command.js';
export { BaseCommand, examplesOf, type Reply } from './cli/base-command.js';
export { BrowserCommand } from './cli/browser-command.js';
export { PageCommand } from './cli/page-command.js';
export { JobResults, JobRunner } from './cli/run/jobs.js';
export { RunCommand } from './cli/run/run-command.js';
export { sharedFlags } from './cli/shared-flags.js';
export { settlesWithin, unlessAborted } from './deadline.js';
export { BrowserError, hasCode, messageOf } from './errors.js';
export type { BrowserHook, StartedRun } from './host/hooks.js';
export type { CheckResult, DoctorContext, PluginContext } from './library/plugin-context.js';
export { defineAction } from './page/actions/define.js';
export { Backlog } from './page/backlog.js';
export { matchesDomain } from './page/domains.js';
export { type ContextDriver, DocumentGone, type PageDriver, type PageEvent } from './page/driver.js';
export { createTab } from './page/executor.js';
export type { PageScript } from './page/injected/index.js';
export type { Tab } from './page/tab.js';
export { navigationFailure } from './page/watch.js';
export type { Job } from './runs/bulk/job.js';
export { z } from './zod.js';

// What the MCP server uses.

export type { Caller } from './cli/caller.js';
export { withFlagNames } from './cli/flag-names.js';
export { pageFlags } from './cli/page-command.js';
export { MODEL_IMAGE_SIZE } from './cli/screenshots.js';
export { openTab } from './daemon/open.js';
export { type ExitCode, endedBy } from './errors.js';
export * from './page/index.js';
export * from './runs/runner/index.js';
export { DEFAULT_PAGE_ENGINE, startsHeadless } from './system/settings.js';
export { clip, isRecord } from './text.js';
