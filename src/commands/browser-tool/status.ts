import { findChrome } from '../../browser/chrome/find.js';
import { BaseCommand, examplesOf, type Reply } from '../../cli/base-command.js';
import { toolFlags } from '../../cli/page-command.js';
import { describeBrowser } from '../../cli/running-browsers.js';
import { checkProfileName, DEFAULT_PROFILE } from '../../system/settings.js';

export default class ToolStatus extends BaseCommand {
  static override description = 'Say whether a browser is ready for a profile';
  static override examples = examplesOf('', '--profile work --json');
  static override flags = { profile: toolFlags.profile };

  override async run(): Promise<Reply> {
    const profile = checkProfileName((await this.parse(ToolStatus)).flags.profile ?? DEFAULT_PROFILE);
    const browser = (await this.host.runningBrowsers()).find((each) => each.profile === profile);
    if (!browser && !findChrome(this.caller.env)) {
      const error = `Could not find local Chrome installation. Run: ${this.invocation} chrome install`;
      const json = { available: false, profile, status: 'unavailable', error, code: 'ENVIRONMENT' };
      return { text: `Profile: ${profile}\nStatus: unavailable\n${error}`, json, exitCode: 2 };
    }
    const state = browser ? describeBrowser(browser) : 'not running; the first command starts it';
    return {
      text: `Profile: ${profile}\nStatus: ready\nBrowser: ${state}`,
      json: { available: true, profile, status: 'ready', running: Boolean(browser) },
    };
  }
}
