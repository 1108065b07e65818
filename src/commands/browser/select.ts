import { actionCommand } from '../../cli/action-command.js';

export default actionCommand('select', { examples: ['e2 Pro', '"#toppings" Olives Basil'] });
