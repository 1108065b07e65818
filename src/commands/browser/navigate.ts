import { actionCommand, type Given } from '../../cli/action-command.js';
import type { Reply } from '../../cli/base-command.js';
import type { SharedPage } from '../../cli/page-command.js';
import { withScreenshot } from '../../cli/screenshots.js';
import { withoutLogin } from '../../page/address.js';
import type { ActionResult } from '../../page/results.js';

export default class Navigate extends actionCommand('navigate', {
  examples: [
    'https://example.com',
    'https://example.com --profile work --headless',
    'https://staging.example.com --auth ada:secret --header "X-Preview: on" --trust-certificate',
  ],
}) {
  protected override async reply(result: ActionResult<'navigate'>, given: Given, page: SharedPage): Promise<Reply> {
    const { url, downloads, dialog } = result.effects;
    // The address may have been a download, or the page that was open may have asked whether to leave.
    const arrived = url !== undefined || !(downloads || dialog);
    const message = arrived ? `Successfully navigated to ${withoutLogin(String(given.url))}` : result.message;
    return withScreenshot(this.caller, page, await super.reply(result, given, page), message);
  }
}
