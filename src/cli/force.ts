import { Flags } from '@oclif/core';

/** For a command that writes a file which the user names. */
export const forceFlag = {
  force: Flags.boolean({ description: 'Replace the file, whatever it holds' }),
};
