import { actionCommand, pageArg } from '../../cli/action-command.js';

export default actionCommand('dom', {
  args: pageArg,
  chars: { depth: 'd' },
  dataKey: 'dom',
  examples: ['', '3F2A --depth 6'],
});
