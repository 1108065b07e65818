import { Args } from '@oclif/core';
import { actionCommand, type Given } from '../../../cli/action-command.js';
import type { Reply } from '../../../cli/base-command.js';
import { forceFlag } from '../../../cli/force.js';
import { requireData } from '../../../page/result-data.js';
import type { ActionResult } from '../../../page/results.js';
import { writeOutputFile } from '../../../system/files.js';

export default class SaveState extends actionCommand('saveState', {
  description: "Save cookies and sites' storage in Playwright's storageState format",
  args: { file: Args.string({ description: 'The file to write; only you can read it', required: true }) },
  flags: forceFlag,
  examples: ['login.json', 'work.json --profile work'],
}) {
  protected override async reply(result: ActionResult<'saveState'>, given: Given): Promise<Reply> {
    const data = requireData(result);
    const { notices } = result.effects;
    const content = `${JSON.stringify(data, null, 2)}\n`;
    const file = await writeOutputFile(String(given.file), this.caller.cwd, content, {
      secret: true,
      force: Boolean(given.force),
    });
    const json = { file, cookies: data.cookies.length, origins: data.origins.length, notices };
    return { text: [`Saved ${result.message} to ${file}`, ...(notices ?? [])].join('\n'), json };
  }
}
