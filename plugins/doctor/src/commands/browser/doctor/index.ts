import { DoctorCommand, doctorFlags } from '../../../doctor-command.js';

export default class Doctor extends DoctorCommand {
  static override summary = 'Check the setup, and name the fix for each fault';
  static override description = 'Runs every check that costs nothing. It exits 1 if one fails.';
  static override flags = doctorFlags;

  protected readonly group = undefined;
}
