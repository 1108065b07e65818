import { doctorCommand, doctorFlags } from '../../../doctor-command.js';

export default doctorCommand({
  group: 'chrome',
  summary: 'Check that there is a Chrome, and that it runs',
  flags: { port: doctorFlags.port },
});
