import { BaseCommand, examplesOf, type Reply } from '../../cli/base-command.js';
import { guideFor } from '../../cli/guide.js';

export default class Guide extends BaseCommand {
  static override summary = 'Print a short guide for coding agents, usable as a skill file';
  static override examples = examplesOf('', '> .claude/skills/praisonai-browser/SKILL.md');

  /** The guide is a file's text, also from the bin that prints JSON by default. */
  override jsonEnabled(): boolean {
    return this.argv.includes('--json');
  }

  override async run(): Promise<Reply> {
    await this.parse(Guide);
    const guide = guideFor(this.caller.bin === 'praisonai' ? 'praisonai browser' : 'praisonai-browser');
    return { text: guide, json: { guide } };
  }
}
