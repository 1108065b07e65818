import { actionCommand } from '../../cli/action-command.js';
import { toolFlags } from '../../cli/page-command.js';

export default actionCommand('navigate', { flags: toolFlags, examples: ['https://example.com --profile work'] });
