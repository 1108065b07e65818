import type { BrowserHook } from 'praisonai-browser/plugin';
import { checkDebugPort, checkInstalled, checkRunning } from '../checks/chrome.js';
import { checkDatabase, checkEngines, checkNode, checkSettings, checkStateFolder } from '../checks/env.js';
import { checkFlow, checkModelFlow } from '../checks/flow.js';
import { checkKey, checkToolCall } from '../checks/model.js';

const LITERAL_GOAL = 'fill Name with Ada; click "Send"';

const doctor: BrowserHook<'browser:doctor'> = async ({ doctor: context }) => [
  { group: 'env', name: 'Node', run: checkNode },
  { group: 'env', name: 'State folder', run: () => checkStateFolder(context) },
  { group: 'env', name: 'Settings', run: () => checkSettings(context) },
  { group: 'env', name: 'Engines', run: () => checkEngines(context) },
  { group: 'chrome', name: 'Chrome', run: () => checkInstalled(context) },
  { group: 'chrome', name: 'Running browsers', run: () => checkRunning(context) },
  ...(context.flags.port ? [{ group: 'chrome', name: 'Debug port', run: () => checkDebugPort(context) }] : []),
  { group: 'db', name: 'Session database', run: () => checkDatabase(context) },
  { group: 'api-keys', name: 'Model and key', run: () => checkKey(context) },
  { group: 'agent', name: 'Agent', costly: true, run: () => checkToolCall(context) },
  { group: 'flow', name: 'Literal flow', costly: true, run: () => checkFlow(context, LITERAL_GOAL) },
  { group: 'flow', name: 'Model flow', costly: true, run: () => checkModelFlow(context) },
];

export default doctor;
