import { DoctorCommand, doctorFlags } from '../../../doctor-command.js';

export default class DoctorChrome extends DoctorCommand {
  static override summary = 'Check that there is a Chrome, and that it runs';
  static override flags = { port: doctorFlags.port };

  protected readonly group = 'chrome';
}
