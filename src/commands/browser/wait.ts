import { actionCommand } from '../../cli/action-command.js';

export default actionCommand('wait', {
  examples: ['--text "Thank you"', '.spinner --gone', '--url "*/dashboard"', 'e9 --timeout 60'],
});
