import { Flags } from '@oclif/core';
import { EFFORTS } from '../agent/model/model.js';

export const modelFlags = {
  model: Flags.string({ char: 'm', description: 'The model to ask', helpValue: 'NAME' }),
  effort: Flags.option({ description: 'How hard the model thinks (default: its own)', options: EFFORTS })(),
};
