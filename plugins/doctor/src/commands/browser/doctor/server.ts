import { bridgePortFlag, DoctorCommand } from '../../../doctor-command.js';

export default class DoctorServer extends DoctorCommand {
  static override summary = 'Check that the bridge answers /health';
  static override flags = { 'server-port': bridgePortFlag };

  protected readonly group = 'server';
}
