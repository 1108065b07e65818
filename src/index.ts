export { BrowserError, type ErrorCode } from './errors.js';
