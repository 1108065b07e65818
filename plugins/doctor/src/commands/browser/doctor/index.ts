import { doctorCommand, doctorFlags } from '../../../doctor-command.js';

export default doctorCommand({
  summary: 'Check the setup, and name the fix for each fault',
  description: 'Runs every check that costs nothing. It exits 1 if one fails.',
  flags: doctorFlags,
});
