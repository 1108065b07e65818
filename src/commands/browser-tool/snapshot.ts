import { Flags } from '@oclif/core';
import { actionCommand, type Given } from '../../cli/action-command.js';
import type { Reply, Values } from '../../cli/base-command.js';
import { forceFlag } from '../../cli/force.js';
import { type SharedPage, toolFlags } from '../../cli/page-command.js';
import { requireData } from '../../page/result-data.js';
import type { ActionResult } from '../../page/results.js';
import { writeOutputFile } from '../../system/files.js';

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
    output: Flags.string({ char: 'o', description: 'Write it to this file', helpValue: 'FILE' }),
    ...forceFlag,
  },
  examples: ['', '--output page.txt', '--format ai'],
}) {
  protected override fields(given: Given): Values {
    return { ...super.fields(given), full: given.format === 'aria' && given.budget === undefined };
  }

  protected override async reply(result: ActionResult<'snapshot'>, given: Given, page: SharedPage): Promise<Reply> {
    if (!given.output) return super.reply(result, given, page);
    const file = await writeOutputFile(String(given.output), this.caller.cwd, `${requireData(result).text}\n`, {
      force: Boolean(given.force),
    });
    return { text: `Snapshot saved to: ${file}`, json: { file } };
  }
}
