import { actionCommand } from '../../cli/action-command.js';

export default actionCommand('tabs', {
  chars: { new: 'n', close: 'c', focus: 'f' },
  dataKey: 'pages',
  examples: ['', '--new https://example.com', '--focus 3F2A', '--close 3F2A'],
});
