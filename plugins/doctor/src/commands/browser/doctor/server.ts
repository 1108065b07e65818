import { bridgePortFlag, doctorCommand } from '../../../doctor-command.js';

export default doctorCommand({
  group: 'server',
  summary: 'Check that the bridge answers /health',
  flags: { 'server-port': bridgePortFlag },
});
