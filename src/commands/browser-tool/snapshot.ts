import { Flags } from '@oclif/core';
import { actionCommand, type Given } from '../../cli/action-command.js';
import type { Reply, Values } from '../../cli/base-command.js';
import { outputFlags } from '../../cli/force.js';
import { type SharedPage, toolFlags } from '../../cli/page-command.js';
import { requireData } from '../../page/result-data.js';
import type { ActionResult } from '../../page/results.js';

export default class ToolSnapshot extends actionCommand('snapshot', {
  omit: ['full'],
  flags: {
    ...toolFlags,
    format: Flags.string({
      char: 'f',
      description: 'aria: the whole page. ai: within a token budget, starting from what is on screen',
      options: ['aria', 'ai'],
      default: 'aria',
    }),
    ...outputFlags('Write it to this file'),
  },
  examples: ['', '--output page.txt', '--format ai'],
}) {
  protected override fields(given: Given): Values {
    return { ...super.fields(given), full: given.format === 'aria' && given.budget === undefined };
  }

  protected override async reply(result: ActionResult<'snapshot'>, given: Given, page: SharedPage): Promise<Reply> {
    if (!given.output) return super.reply(result, given, page);
    const file = await this.writeOutput(given, `${requireData(result).text}\n`);
    return { text: `Snapshot saved to: ${file}`, json: { file } };
  }
}
