import { BaseCommand, examplesOf, type Reply } from '../../../cli/base-command.js';
import { browserFlags, varyFlag } from '../../../cli/browser-command.js';
import { describeClosed } from '../../../cli/running-browsers.js';
import { closeBrowsers } from '../../../daemon/ipc/remote.js';
import { DEFAULT_PAGE_ENGINE } from '../../../system/settings.js';

export default class Stop extends BaseCommand {
  static override summary = 'Stop the Chromes that were started here';
  static override description = 'A browser that was started elsewhere is left running.';
  static override examples = examplesOf('', '--port 9333', '--profile scratch');
  static override flags = {
    port: varyFlag(browserFlags.port, { description: 'Only the one on this debug port' }),
    profile: varyFlag(browserFlags.profile, { description: 'Only the one with this profile' }),
  };

  override async run(): Promise<Reply> {
    const { port, profile } = (await this.parse(Stop)).flags;
    const closed = await closeBrowsers(this.settings.home, { engine: DEFAULT_PAGE_ENGINE, port, profile });
    return { text: describeClosed(closed), json: { closed } };
  }
}
