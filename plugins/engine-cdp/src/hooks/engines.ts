import type { BrowserHook } from 'praisonai-browser/plugin';
import { connect } from '../connect.js';

const engines: BrowserHook<'browser:engines'> = async () => [
  { name: 'cdp', description: 'Chrome, Chromium or Edge over the DevTools protocol', connect },
];

export default engines;
