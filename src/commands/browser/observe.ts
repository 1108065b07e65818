import { Args } from '@oclif/core';
import { checkObserve, mayNeedModel, type ObservedElement, observe } from '../../agent/observe/observe.js';
import { AiCommand, aiFlags, onPage, scopeFlag } from '../../cli/ai-command.js';
import { examplesOf, type Reply } from '../../cli/base-command.js';
import { secondsFlag } from '../../cli/browser-command.js';
import { formatTarget } from '../../page/target.js';

function lineFor({ ref, type, text, context, visible, enabled, selector }: ObservedElement): string {
  const name = formatTarget({ role: type, name: text, context });
  return [ref, name, !visible && 'hidden', !enabled && 'disabled', ` ${selector}`].filter(Boolean).join(' ');
}

export default class Observe extends AiCommand {
  static override summary = 'List the elements that fit a description';
  static override description = 'A query for a kind of element, such as "Find all buttons", needs no model.';
  static override examples = examplesOf('"Find all buttons"', '"Find the ways to contact the seller"');
  static override args = { query: Args.string({ description: 'What to look for', default: 'Find all controls' }) };
  static override flags = {
    ...aiFlags,
    scope: scopeFlag,
    timeout: secondsFlag({ description: 'Give up after this long (default 60)' }),
  };

  protected override async mayAsk(): Promise<boolean> {
    return mayNeedModel((await this.parse(Observe)).args.query);
  }

  override async check(): Promise<void> {
    const { args, flags } = await this.parse(Observe);
    checkObserve(args.query, this.aiOptions(flags));
  }

  override async run(): Promise<Reply> {
    await this.check();
    const { args, flags } = await this.parse(Observe);
    const options = { ...this.aiOptions(flags), scope: flags.scope };
    const result = await this.withPage(flags, (page) => observe(page.tab, args.query, { ...options, ...onPage(page) }));
    return { text: result.data.map(lineFor).join('\n') || 'No element fits.', json: result };
  }
}
