import { actionCommand } from '../../cli/action-command.js';

export default actionCommand('uncheck', { examples: ['e3'] });
