import { actionCommand } from '../../cli/action-command.js';

export default actionCommand('snapshot', {
  examples: ['', '--full', '--find "Order total"', '--scope e12', '--outline', '--diff'],
});
