import { actionCommand } from '../../cli/action-command.js';

export default actionCommand('back', { examples: [''] });
