import { actionCommand } from '../../cli/action-command.js';

export default actionCommand('type', {
  examples: ['e1 ada@example.com', '"#search" "hello world" --submit', 'e4 -- "--starts with a dash"'],
});
