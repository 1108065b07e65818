import { actionCommand } from '../../cli/action-command.js';

export default actionCommand('click', {
  examples: ['e12', '"text=Sign in"', '"#row-3" --double', 'e7 --modifiers Control,Shift', '--x 320 --y 200'],
});
