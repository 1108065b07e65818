import { Flags, type Interfaces } from '@oclif/core';
import { BrowserError } from '../../errors.js';

export const DEFAULT_CONCURRENCY = 4;
const MAX_CONCURRENCY = 64;

const helpGroup = 'MANY ROWS';

export function concurrencyFlag(byDefault: number): Interfaces.OptionFlag<number | undefined> {
  const description = `How many to run at once (default ${byDefault})`;
  return Flags.integer({ description, helpValue: 'N', min: 1, max: MAX_CONCURRENCY, helpGroup });
}

export const stateFlag = Flags.string({
  description: 'Start each one logged in, from a file written by "state save"',
  helpValue: 'FILE',
  helpGroup,
});

export const goalsFlag = Flags.string({
  description: 'Run each goal of a CSV or JSON Lines file',
  helpValue: 'FILE',
  helpGroup,
});

export const dataFlag = Flags.string({
  description: 'Run the flow once for each row of a CSV or JSON Lines file',
  helpValue: 'FILE',
  helpGroup,
});

/** What `run --goals` and `replay --data` share. */
export const manyFlags = {
  concurrency: concurrencyFlag(DEFAULT_CONCURRENCY),
  encoding: Flags.string({
    description: "The input file's encoding, such as windows-1252 or shift_jis (default UTF-8)",
    helpValue: 'NAME',
    helpGroup,
  }),
  output: Flags.string({
    char: 'o',
    description: 'Write each result as it comes: CSV if the name ends in .csv, else JSON Lines',
    helpValue: 'FILE',
    helpGroup,
  }),
  resume: Flags.boolean({ description: 'Go on with the rows that --output has no result for', helpGroup }),
  retry: Flags.option({ options: ['failed', 'interrupted'] as const, multiple: true, multipleNonGreedy: true })({
    description: 'With --resume, also run these rows again',
    helpGroup,
  }),
  state: stateFlag,
};

export type ManyFlags = Partial<Interfaces.InferredFlags<typeof manyFlags>>;

/** Refuses flags that belong to the other mode. `fileFlag` is the one that asks for many rows. */
export function checkMode(
  flags: Record<string, unknown>,
  fileFlag: string,
  onlyForOne: string[],
  forBoth: string[] = [],
): void {
  const many = flags[fileFlag] !== undefined;
  const stray = (many ? onlyForOne : Object.keys(manyFlags)).find((name) => flags[name] && !forBoth.includes(name));
  if (stray)
    throw new BrowserError('INVALID_INPUT', `--${stray} ${many ? 'cannot be used with' : 'needs'} --${fileFlag}.`);
}
