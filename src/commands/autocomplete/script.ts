import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { BaseCommand, type Reply } from '../../cli/base-command.js';
import { findShell, shellArgs } from '../../cli/shells.js';

export default class AutocompleteScript extends BaseCommand {
  static override description = "Print a shell's completion script";
  static override examples = ['eval "$(<%= config.bin %> autocomplete script bash)"'];
  static override args = shellArgs;

  async run(): Promise<Reply> {
    const { args } = await this.parse(AutocompleteScript);
    const shell = findShell(args.shell, this.caller.env);
    const script = await readFile(join(this.config.root, 'bin', 'completion', shell.script), 'utf8');
    return { text: script.trimEnd(), json: { script } };
  }
}
