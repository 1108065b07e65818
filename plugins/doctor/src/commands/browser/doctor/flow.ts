import { Flags } from '@oclif/core';
import { doctorCommand, doctorFlags } from '../../../doctor-command.js';

export default doctorCommand({
  group: 'flow',
  summary: 'Fill in a local form in a temporary browser, by literal steps and by the model',
  flags: {
    model: doctorFlags.model,
    'skip-llm': Flags.boolean({ description: 'Leave out the part that needs the model' }),
  },
});
