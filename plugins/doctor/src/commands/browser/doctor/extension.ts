import { doctorCommand, doctorFlags } from '../../../doctor-command.js';

export default doctorCommand({
  group: 'extension',
  summary: 'Check that the extension is connected to the bridge',
  flags: { port: doctorFlags.port, 'server-port': doctorFlags['server-port'] },
});
