import { actionCommand } from '../../cli/action-command.js';
import { toolFlags } from '../../cli/page-command.js';

export default actionCommand('click', {
  flags: toolFlags,
  examples: ['"#submit-button" --double', 'e12 --profile work'],
});
