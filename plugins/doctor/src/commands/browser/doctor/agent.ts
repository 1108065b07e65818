import { DoctorCommand, doctorFlags } from '../../../doctor-command.js';

export default class DoctorAgent extends DoctorCommand {
  static override summary = 'Check that the model answers and can call a tool (one request)';
  static override flags = { model: doctorFlags.model };

  protected readonly group = 'agent';
}
