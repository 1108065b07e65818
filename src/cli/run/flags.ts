import { Flags, type Interfaces } from '@oclif/core';
import { RUN_DEFAULTS } from '../../agent/loop/options.js';
import { type BrowserFlags, secondsFlag } from '../browser-command.js';
import { permissionFlags } from '../permissions.js';

export const DEFAULT_START_URL = 'https://www.google.com';

/** The flags that also suit runs which nobody watches: many at once, a benchmark, a worker. */
export const unattendedFlags = {
  model: Flags.string({ char: 'm', description: 'The model to ask', helpValue: 'NAME' }),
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

function defaultOf(name: string): unknown {
  return (runFlags as Record<string, { default?: unknown }>)[name]?.default;
}

/** The flags that differ from their defaults, as typed: `--vision`, `--no-record`. */
export function changedFlagsIn(flags: RunFlags): string[] {
  return Object.entries(flags)
    .filter(([name, value]) => value !== undefined && value !== (defaultOf(name) ?? false))
    .map(([name, value]) => (value === false ? `--no-${name}` : `--${name}`));
}

/** The flags with these ones, given as typed, back at their defaults. */
export function withoutFlags(flags: RunFlags, typed: readonly string[]): RunFlags {
  const names = typed.map((flag) => flag.replace(/^--(?:no-)?/, ''));
  return { ...flags, ...Object.fromEntries(names.map((name) => [name, defaultOf(name)])) };
}
