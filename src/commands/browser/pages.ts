import { actionCommand } from '../../cli/action-command.js';

export default actionCommand('tabs', {
  description: 'List the open pages with their ids, titles and URLs',
  omit: ['new', 'close', 'focus'],
  dataKey: 'pages',
  examples: ['', '--json'],
});
