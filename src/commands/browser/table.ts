import { Flags } from '@oclif/core';
import { actionCommand, type Given } from '../../cli/action-command.js';
import type { Reply } from '../../cli/base-command.js';
import type { SharedPage } from '../../cli/page-command.js';
import { requireData } from '../../page/result-data.js';
import type { ActionResult } from '../../page/results.js';

export default class Table extends actionCommand('table', {
  flags: { format: Flags.string({ description: 'How to print the rows', options: ['text', 'csv'], default: 'text' }) },
  examples: ['', '"#orders" --format csv', 'e12 --json'],
}) {
  protected override async reply(result: ActionResult<'table'>, given: Given, page: SharedPage): Promise<Reply> {
    const reply = await super.reply(result, given, page);
    if (given.format !== 'csv') return reply;
    const { rowsToCsv } = await import('../../system/csv.js');
    return { ...reply, text: rowsToCsv(requireData(result).rows).replace(/\n$/, '') };
  }
}
