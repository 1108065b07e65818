import { actionCommand, type Given } from '../../cli/action-command.js';
import type { Reply } from '../../cli/base-command.js';
import type { SharedPage } from '../../cli/page-command.js';
import { type ActionResult, renderResult } from '../../page/results.js';

export default class Execute extends actionCommand('js', {
  examples: [`"document.querySelector('h1').innerText"`, `"fetch('/api/me').then((reply) => reply.json())" --tab 3F2A`],
}) {
  /** Standard output holds the value alone, so that a script can capture it. */
  protected override async reply(result: ActionResult<'js'>, given: Given, page: SharedPage): Promise<Reply> {
    const effects = renderResult({ message: '', effects: result.effects });
    if (effects && !this.jsonEnabled()) this.logToStderr(effects);
    const { json } = await super.reply(result, given, page);
    return { text: result.message, json: { ...json, message: undefined } };
  }
}
