import { actionCommand } from '../../cli/action-command.js';

export default actionCommand('network', { examples: ['', '--failed', '--filter /api/', '--body 12'] });
