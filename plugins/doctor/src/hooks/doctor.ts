import type { BrowserHook } from 'praisonai-browser/plugin';
import { chromeChecks } from '../checks/chrome.js';
import { envChecks } from '../checks/env.js';

const doctor: BrowserHook<'browser:doctor'> = async ({ doctor: context }) => [
  ...envChecks(context),
  ...chromeChecks(context),
];

export default doctor;
