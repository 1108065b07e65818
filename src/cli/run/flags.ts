import { Flags, type Interfaces } from '@oclif/core';
import { RUN_DEFAULTS } from '../../agent/loop/options.js';
import { DEFAULT_START_URL, type RunSettings } from '../../runs/runner/settings.js';
import { camelCase } from '../../text.js';
import { type BrowserFlags, secondsFlag } from '../browser-command.js';
import { modelFlags } from '../model-flags.js';
import { permissionFlags } from '../permissions.js';

/** The flags that also suit runs which nobody watches: many at once, a benchmark, a worker. */
export const unattendedFlags = {
  ...modelFlags,
  instructions: Flags.string({ description: 'What the model should know of the site or the job', helpValue: 'FILE' }),
  'max-steps': Flags.integer({
    description: 'The most replies to ask of the model',
    helpValue: 'N',
    min: 1,
    default: RUN_DEFAULTS.maxSteps,
  }),
  timeout: secondsFlag({
    char: 't',
    description: `Give up on a goal after this long (default ${RUN_DEFAULTS.timeoutSeconds})`,
  }),
  'max-retries': Flags.integer({
    description: 'The most fallbacks to try for a selector that matches nothing',
    helpValue: 'N',
    min: 0,
    default: RUN_DEFAULTS.maxRetries,
  }),
  vision: Flags.boolean({ description: 'Show the model a labelled screenshot with each request' }),
  screenshots: Flags.string({ description: 'Save a screenshot after each step', helpValue: 'FOLDER' }),
  record: Flags.boolean({ description: 'Keep the session in the history', allowNo: true, default: true }),
  'record-video': Flags.boolean({ description: 'Record the session as recording.webm' }),
  'download-dir': Flags.string({ description: 'Where downloads go', helpValue: 'FOLDER' }),
  ...permissionFlags,
};

export const runFlags = {
  url: Flags.string({ char: 'u', description: `The start URL (default ${DEFAULT_START_URL})`, helpValue: 'URL' }),
  extension: Flags.string({ char: 'e', description: 'An unpacked extension to load', helpValue: 'FOLDER' }),
  verbose: Flags.boolean({ char: 'v', description: "Show each step's reason and result" }),
  debug: Flags.boolean({ char: 'd', description: 'Show every event, and what changed on the page' }),
  confirm: Flags.boolean({ description: 'Ask before each action that changes the page' }),
  ...unattendedFlags,
};

export type RunFlags = BrowserFlags & Partial<Interfaces.InferredFlags<typeof runFlags>>;

/** The values of all the flags, named in camel case. */
export function settingsOf(flags: RunFlags): RunSettings {
  return Object.fromEntries(Object.entries(flags).map(([name, value]) => [camelCase(name), value]));
}

export const flowFlags = {
  var: Flags.string({
    description: 'A value for {{name}}',
    helpValue: 'name=value',
    multiple: true,
    multipleNonGreedy: true,
  }),
  save: Flags.string({ description: 'Save a successful run as a flow, for replay', helpValue: 'FILE' }),
};
