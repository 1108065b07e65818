import { actionCommand } from '../../cli/action-command.js';

export default actionCommand('hover', { examples: ['e8', '"text=Products"'] });
