import { parse } from 'node:path';
import { BaseCommand, type Reply } from '../../cli/base-command.js';
import { complete } from '../../cli/completion.js';

/** The words come in a variable, a line each: as arguments, `--help` would be obeyed and an empty word could be lost. */
export default class AutocompleteWords extends BaseCommand {
  static override description = 'List the completions for the command line in PRAISONAI_WORDS';
  static override examples = ["PRAISONAI_WORDS=$'praisonai\\nbrow' <%= config.bin %> autocomplete words"];
  static override hidden = true;

  async run(): Promise<Reply> {
    await this.parse(AutocompleteWords);
    const [bin = '', ...words] = (this.caller.env.PRAISONAI_WORDS ?? '').split('\n');
    const candidates = await complete(this.config, parse(bin).name === 'praisonai' ? words : ['browser', ...words]);
    const lines = candidates.map(({ word, description = '' }) => `${word}\t${description.split('\n')[0]}`);
    return { text: lines.length > 0 ? lines.join('\n') : undefined, json: { candidates } };
  }
}
