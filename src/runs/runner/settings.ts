import { RUN_DEFAULTS } from '../../agent/loop/options.js';
import type { Effort } from '../../agent/model/model.js';

export const DEFAULT_START_URL = 'https://www.google.com';

/** What all the runs of a `Runner` share. Plugins' hooks see these, with any others that the way in adds. */
export type RunSettings = {
  url?: string;
  model?: string;
  effort?: Effort;
  /** A file of instructions for the model. */
  instructions?: string;
  maxSteps?: number;
  maxRetries?: number;
  /** In seconds. */
  timeout?: number;
  vision?: boolean;
  confirm?: boolean;
  /** A folder for a screenshot after each step. */
  screenshots?: string;
  /** False keeps the runs out of the history. */
  record?: boolean;
  recordVideo?: boolean;
  downloadDir?: string;
  /** The folder of an unpacked extension to load. */
  extension?: string;
  verbose?: boolean;
  debug?: boolean;
};

const DEFAULTS: Record<string, unknown> = { ...RUN_DEFAULTS, record: true };

/** The settings that the user changed, apart from the `ignored` ones. */
export function withoutDefaults(settings: RunSettings, ignored: string[] = []): RunSettings {
  const isChanged = ([name, value]: [string, unknown]): boolean =>
    value !== undefined && value !== (DEFAULTS[name] ?? false) && !ignored.includes(name);
  return Object.fromEntries(Object.entries(settings).filter(isChanged));
}
