export { BrowserServer, type BrowserServerOptions } from './server.js';
