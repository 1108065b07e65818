import { Flags } from '@oclif/core';
import { doctorCommand, doctorFlags } from '../../../doctor-command.js';

export default doctorCommand({
  group: 'api-keys',
  summary: 'Check that the model has a key',
  flags: {
    model: doctorFlags.model,
    validate: Flags.boolean({ char: 'V', description: 'Also try the key, with one short request' }),
  },
});
