import { actionCommand } from '../../cli/action-command.js';

export default actionCommand('dialog', { examples: ['accept', 'accept "New name"', 'dismiss'] });
