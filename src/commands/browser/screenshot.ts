import { Flags } from '@oclif/core';
import { actionCommand, type Given } from '../../cli/action-command.js';
import type { Reply, Values } from '../../cli/base-command.js';
import { outputFlags } from '../../cli/force.js';
import { MODEL_IMAGE_SIZE, saveScreenshot } from '../../cli/screenshots.js';
import { requireData } from '../../page/result-data.js';
import type { ActionResult } from '../../page/results.js';

export default class Screenshot extends actionCommand('screenshot', {
  flags: {
    ...outputFlags('The file to write (default: a new one)'),
    'full-page': Flags.boolean({
      char: 'f',
      aliases: ['fullpage'],
      description: 'The whole page, not just the viewport',
    }),
  },
  examples: ['', '--output page.png --full-page', 'e12 --output chart.jpg', '--labels'],
}) {
  protected override fields(given: Given): Values {
    return {
      ...(/\.jpe?g$/i.test(String(given.output)) && { format: 'jpeg' }),
      ...(this.caller.bin === 'browser' && { maxSize: MODEL_IMAGE_SIZE }),
      ...super.fields(given),
    };
  }

  protected override async reply(result: ActionResult<'screenshot'>, given: Given): Promise<Reply> {
    const data = requireData(result);
    const screenshot = given.output
      ? await this.writeOutput(given, Buffer.from(data.base64, 'base64'))
      : await saveScreenshot(this.caller, data);
    const { missing } = data;
    return {
      text: `Screenshot saved to: ${screenshot}${missing ? `\n${missing}` : ''}`,
      json: { screenshot, missing },
    };
  }
}
