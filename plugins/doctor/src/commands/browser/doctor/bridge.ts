import { bridgePortFlag, doctorCommand } from '../../../doctor-command.js';

export default doctorCommand({
  group: 'bridge',
  summary: 'Check the pairing token, that the bridge holds it, and its safeguards',
  flags: { 'server-port': bridgePortFlag },
});
