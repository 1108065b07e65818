import { Flags } from '@oclif/core';
import { DoctorCommand, doctorFlags } from '../../../doctor-command.js';

export default class DoctorFlow extends DoctorCommand {
  static override summary = 'Fill in a local form in a temporary browser, by literal steps and by the model';
  static override flags = {
    model: doctorFlags.model,
    'skip-llm': Flags.boolean({ description: 'Leave out the part that needs the model' }),
  };

  protected readonly group = 'flow';
}
