import { actionCommand } from '../../cli/action-command.js';

export default actionCommand('refresh', { examples: [''] });
