import { actionCommand } from '../../cli/action-command.js';

export default actionCommand('check', { examples: ['e3', '"text=Accept terms"'] });
