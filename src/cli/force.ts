import { Flags, type Interfaces } from '@oclif/core';

/** For a command that writes a file which the user names. */
export const forceFlag = {
  force: Flags.boolean({ description: 'Replace the file, whatever it holds' }),
};

/** `--output`, and `--force` to go with it. */
export function outputFlags(
  description: string,
): typeof forceFlag & { output: Interfaces.OptionFlag<string | undefined> } {
  return { output: Flags.string({ char: 'o', description, helpValue: 'FILE' }), ...forceFlag };
}
