import { doctorCommand, doctorFlags } from '../../../doctor-command.js';

export default doctorCommand({
  group: 'agent',
  summary: 'Check that the model answers and can call a tool (one request)',
  flags: { model: doctorFlags.model },
});
