import { DoctorCommand } from '../../../doctor-command.js';

export default class DoctorDb extends DoctorCommand {
  static override summary = 'Check the session database';

  protected readonly group = 'db';
}
