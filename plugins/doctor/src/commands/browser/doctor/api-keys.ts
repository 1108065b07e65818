import { Flags } from '@oclif/core';
import { DoctorCommand, doctorFlags } from '../../../doctor-command.js';

export default class DoctorApiKeys extends DoctorCommand {
  static override summary = 'Check that the model has a key';
  static override flags = {
    model: doctorFlags.model,
    validate: Flags.boolean({ char: 'V', description: 'Also try the key, with one short request' }),
  };

  protected readonly group = 'api-keys';
}
