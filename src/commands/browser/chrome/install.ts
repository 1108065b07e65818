import { installChrome } from '../../../browser/chrome/install.js';
import { BaseCommand, examplesOf, type Reply } from '../../../cli/base-command.js';

export default class Install extends BaseCommand {
  static override summary = 'Get a browser, if none is installed';
  static override description = "It tries Playwright's download of Chromium, and then, as root on Debian, apt.";
  static override examples = examplesOf('');

  override async run(): Promise<Reply> {
    await this.parse(Install);
    const { path, installed } = installChrome(this.caller.env, (text) => this.logToStderr(text));
    return { text: `${installed ? 'Installed' : 'Using'} ${path}`, json: { path, installed } };
  }
}
