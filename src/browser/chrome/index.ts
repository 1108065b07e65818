export { HEADLESS_VIEWPORT, proxyServer, QUIET_ARGUMENTS } from './arguments.js';
export { checkStillFits, connectCdpUrl, launchChrome } from './browser.js';
export { createDownloadStore, moveToNewFile, writeNewFile } from './downloads.js';
export { findChrome, requireChrome } from './find.js';
export { debugPortVersion, isListening } from './socket.js';
