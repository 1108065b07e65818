import { actionCommand } from '../../cli/action-command.js';
import { toolFlags } from '../../cli/page-command.js';

export default actionCommand('navigate', {
  flags: toolFlags,
  description: 'Start the browser if need be, and open a URL',
  examples: ['https://example.com --headless'],
});
