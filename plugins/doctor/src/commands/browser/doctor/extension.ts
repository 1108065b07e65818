import { DoctorCommand, doctorFlags } from '../../../doctor-command.js';

export default class DoctorExtension extends DoctorCommand {
  static override summary = 'Check that the extension is connected to the bridge';
  static override flags = { port: doctorFlags.port, 'server-port': doctorFlags['server-port'] };

  protected readonly group = 'extension';
}
