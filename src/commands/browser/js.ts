import { type Given, pageArg } from '../../cli/action-command.js';
import { examplesOf } from '../../cli/base-command.js';
import { refuseInput } from '../../errors.js';
import Execute from './execute.js';

export default class Js extends Execute {
  static override usage = 'browser js [PAGE] CODE';
  static override examples = examplesOf('document.title', '3F2A "document.links.length"');
  // oclif cannot have an optional argument before a required one, so a lone argument arrives as the page.
  static override args = { ...pageArg, code: { ...Execute.args.code, required: false } } as typeof Execute.args;

  protected override async given(): Promise<Given> {
    const { page, code, ...flags } = await super.given();
    if (page === undefined) refuseInput('Give the code to run, such as: js document.title');
    return code === undefined ? { ...flags, code: page } : { ...flags, page, code };
  }
}
