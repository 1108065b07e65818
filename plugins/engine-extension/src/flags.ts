import { Flags } from '@oclif/core';

export const serverPortFlag = Flags.integer({
  description: "The bridge's port",
  helpValue: 'PORT',
  min: 1,
  max: 65_535,
});
