import { actionCommand } from '../../cli/action-command.js';

export default actionCommand('scroll', { examples: ['down', 'bottom e20', 'up --pixels 200'] });
