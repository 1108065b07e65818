export { CdpBrowser } from './browser.js';
export { CdpPage, type CdpPageOptions, pageCrashed } from './page.js';
export { Session as CdpSession } from './session.js';
export * from './storage.js';
export * from './transport.js';
export { VALUE_TO_JSON } from './values.js';
