export { type ProgressOptions, type ProgressResult, runBrowserAgentWithProgress } from './progress.js';
export { BrowserServer, type BrowserServerOptions } from './server.js';
