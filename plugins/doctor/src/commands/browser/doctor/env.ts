import { DoctorCommand } from '../../../doctor-command.js';

export default class DoctorEnv extends DoctorCommand {
  static override summary = 'Check Node, the state folder, the settings and the plugins';

  protected readonly group = 'env';
}
