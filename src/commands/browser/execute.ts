import { actionCommand } from '../../cli/action-command.js';

export default actionCommand('js', {
  examples: [`"document.querySelector('h1').innerText"`, `"fetch('/api/me').then((reply) => reply.json())" --tab 3F2A`],
});
