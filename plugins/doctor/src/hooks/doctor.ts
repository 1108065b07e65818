import type { BrowserHook } from 'praisonai-browser/plugin';
import { chromeChecks } from '../checks/chrome.js';
import { databaseChecks } from '../checks/database.js';
import { envChecks } from '../checks/env.js';
import { flowChecks } from '../checks/flow.js';
import { modelChecks } from '../checks/model.js';

const doctor: BrowserHook<'browser:doctor'> = async ({ doctor: context }) => [
  ...envChecks(context),
  ...chromeChecks(context),
  ...databaseChecks(context),
  ...modelChecks(context),
  ...flowChecks(context),
];

export default doctor;
