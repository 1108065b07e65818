import { actionCommand } from '../../cli/action-command.js';
import { toolFlags } from '../../cli/page-command.js';

export default actionCommand('type', { flags: toolFlags, examples: ['"#search" "hello world" --submit'] });
