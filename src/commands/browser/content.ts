import { actionCommand, pageArg } from '../../cli/action-command.js';

export default actionCommand('content', {
  args: pageArg,
  chars: { limit: 'l' },
  examples: ['', '3F2A --limit 2000', '--target article'],
});
