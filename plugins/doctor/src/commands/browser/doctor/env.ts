import { doctorCommand } from '../../../doctor-command.js';

export default doctorCommand({ group: 'env', summary: 'Check Node, the state folder, the settings and the plugins' });
