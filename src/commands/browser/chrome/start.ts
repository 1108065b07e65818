import { debugPortVersion, isListening } from '../../../browser/chrome/socket.js';
import { BaseCommand, examplesOf, type Reply } from '../../../cli/base-command.js';
import { BrowserCommand, browserFlags, varyFlag } from '../../../cli/browser-command.js';
import { describeBrowser } from '../../../cli/running-browsers.js';
import { BrowserError } from '../../../errors.js';
import { DEFAULT_DEBUG_PORT, DEFAULT_PAGE_ENGINE, DEFAULT_PROFILE } from '../../../system/settings.js';

export default class Start extends BrowserCommand {
  static override summary = 'Start Chrome with a debug port, for other tools to attach to';
  static override description =
    "Any program on this machine can use that port, and with it the profile's logins. Page commands do not need it.";
  static override examples = examplesOf('', '--port 9333 --headless --profile scratch');
  static override takesEngineFlags = false;
  static override baseFlags = BaseCommand.baseFlags as typeof BrowserCommand.baseFlags;
  static override flags = {
    port: varyFlag(browserFlags.port, { description: 'The debug port to open', default: DEFAULT_DEBUG_PORT }),
    headless: browserFlags.headless,
    profile: browserFlags.profile,
    proxy: browserFlags.proxy,
  };

  override async run(): Promise<Reply> {
    const { flags } = await this.parse(Start);
    const { port = DEFAULT_DEBUG_PORT } = flags;
    if ((await isListening(port)) && !(await debugPortVersion(port))) {
      throw new BrowserError(
        'ENVIRONMENT',
        `Chrome failed to start with remote debugging on port ${port}: another program is using it. Choose another with --port.`,
      );
    }
    const request = await this.browserRequest({ ...flags, engine: DEFAULT_PAGE_ENGINE });
    const { status, started, release } = await this.host.openBrowser(request, { keep: true });
    await release();
    const browser = { engine: request.engine, profile: request.profile ?? DEFAULT_PROFILE, ...status };
    const isNew = started && status.owned;
    return {
      text: `${isNew ? 'Started' : 'Already running:'} ${describeBrowser(browser)}`,
      json: { started: isNew, ...browser, cdpUrl: `http://127.0.0.1:${port}` },
    };
  }
}
