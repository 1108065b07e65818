import { actionCommand } from '../../cli/action-command.js';

export default actionCommand('upload', { examples: ['e5 report.pdf', '"input[type=file]" one.png two.png'] });
