import { bridgePortFlag, DoctorCommand } from '../../../doctor-command.js';

export default class DoctorBridge extends DoctorCommand {
  static override summary = 'Check the pairing token, that the bridge holds it, and its safeguards';
  static override flags = { 'server-port': bridgePortFlag };

  protected readonly group = 'bridge';
}
