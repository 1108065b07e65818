import { actionCommand } from '../../cli/action-command.js';

export default actionCommand('press', { examples: ['Enter', 'Control+A e1'] });
