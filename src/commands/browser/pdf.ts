import { Flags } from '@oclif/core';
import { writeNewFile } from '../../browser/chrome/downloads.js';
import { actionCommand, type Given } from '../../cli/action-command.js';
import type { Reply } from '../../cli/base-command.js';
import { forceFlag } from '../../cli/force.js';
import type { SharedPage } from '../../cli/page-command.js';
import { fileTimestamp } from '../../cli/screenshots.js';
import { requireData } from '../../page/result-data.js';
import type { ActionResult } from '../../page/results.js';
import { writeOutputFile } from '../../system/files.js';

export default class Pdf extends actionCommand('pdf', {
  flags: {
    output: Flags.string({
      char: 'o',
      description: 'The file to write (default: a new one among the downloads)',
      helpValue: 'FILE',
    }),
    ...forceFlag,
  },
  examples: ['--output invoice.pdf', '--landscape'],
}) {
  protected override async reply(
    result: ActionResult<'pdf'>,
    { output, force }: Given,
    page: SharedPage,
  ): Promise<Reply> {
    const data = requireData(result);
    const bytes = Buffer.from(data.base64, 'base64');
    const pdf = output
      ? await writeOutputFile(String(output), this.caller.cwd, bytes, { force: Boolean(force) })
      : await writeNewFile(page.call.downloadDir ?? this.settings.downloadDir, `page-${fileTimestamp()}.pdf`, bytes);
    return { text: `PDF saved to: ${pdf}`, json: { pdf } };
  }
}
