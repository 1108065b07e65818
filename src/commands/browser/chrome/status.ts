import { debugPortVersion } from '../../../browser/chrome/socket.js';
import { LocalBrowser } from '../../../browser/local-browser.js';
import { BaseCommand, examplesOf, type Reply } from '../../../cli/base-command.js';
import { browserFlags, varyFlag } from '../../../cli/browser-command.js';
import { describeBrowser } from '../../../cli/running-browsers.js';
import { daemonStatus } from '../../../daemon/ipc/remote.js';

export default class Status extends BaseCommand {
  static override description = 'Show which browser is installed and which are running';
  static override examples = examplesOf('', '--port 9333 --json');
  static override flags = {
    port: varyFlag(browserFlags.port, { description: 'Also look for a browser on this debug port' }),
  };

  override async run(): Promise<Reply> {
    const { flags } = await this.parse(Status);
    const { home } = this.settings;
    const local = new LocalBrowser({ home, env: this.caller.env, port: flags.port });
    const path = local.findChrome();
    const { pid, browsers = [] } = (await daemonStatus(home)) ?? {};
    const port = local.debugPort;
    const version = port && !browsers.some((browser) => browser.port === port) && (await debugPortVersion(port));
    const running = browsers.length > 0 || Boolean(version);
    const lines = [
      path ? `Installed: ${path}` : `Not installed. Run: ${this.invocation} chrome install`,
      ...browsers.map((browser) => `Running: ${describeBrowser(browser)}`),
      version && `Running: ${version} (started elsewhere, debug port ${port})`,
      !running && 'No browser is running.',
      pid && `Daemon: process ${pid}`,
    ];
    const elsewhere = version ? { version, port } : null;
    return {
      text: lines.filter(Boolean).join('\n'),
      json: { path: path ?? null, running, browsers, elsewhere, daemonPid: pid ?? null },
    };
  }
}
