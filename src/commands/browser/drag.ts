import { actionCommand } from '../../cli/action-command.js';

export default actionCommand('drag', { examples: ['e4 e9'] });
