import { doctorCommand } from '../../../doctor-command.js';

export default doctorCommand({ group: 'db', summary: 'Check the session database' });
