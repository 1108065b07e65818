import { actionCommand } from '../../cli/action-command.js';

export default actionCommand('viewport', { examples: ['1920 1080', '--device iphone'] });
