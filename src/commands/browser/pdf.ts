import { writeNewFile } from '../../browser/chrome/downloads.js';
import { actionCommand, type Given } from '../../cli/action-command.js';
import type { Reply } from '../../cli/base-command.js';
import { outputFlags } from '../../cli/force.js';
import type { SharedPage } from '../../cli/page-command.js';
import { fileTimestamp } from '../../cli/screenshots.js';
import { requireData } from '../../page/result-data.js';
import type { ActionResult } from '../../page/results.js';

export default class Pdf extends actionCommand('pdf', {
  flags: outputFlags('The file to write (default: a new one among the downloads)'),
  examples: ['--output invoice.pdf', '--landscape'],
}) {
  protected override async reply(result: ActionResult<'pdf'>, given: Given, page: SharedPage): Promise<Reply> {
    const bytes = Buffer.from(requireData(result).base64, 'base64');
    const pdf = given.output
      ? await this.writeOutput(given, bytes)
      : await writeNewFile(page.call.downloadDir ?? this.settings.downloadDir, `page-${fileTimestamp()}.pdf`, bytes);
    return { text: `PDF saved to: ${pdf}`, json: { pdf } };
  }
}
