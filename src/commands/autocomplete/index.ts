import { BaseCommand, type Reply } from '../../cli/base-command.js';
import { findShell, shellArgs } from '../../cli/shells.js';

export default class Autocomplete extends BaseCommand {
  static override description = 'Show how to set up tab completion';
  static override examples = ['<%= config.bin %> autocomplete', '<%= config.bin %> autocomplete powershell'];
  static override args = shellArgs;

  async run(): Promise<Reply> {
    const { args } = await this.parse(Autocomplete);
    const { startupFile, startupLine } = findShell(args.shell, this.caller.env);
    return {
      text: `Add this line to ${startupFile}, then open a new terminal:\n\n  ${startupLine}\n\nTab then completes commands, flags and engine names, including those of plugins that you install later.`,
      json: { file: startupFile, line: startupLine },
    };
  }
}
