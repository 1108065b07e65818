import { resolve } from 'node:path';
import { Flags } from '@oclif/core';
import {
  BrowserCommand,
  BrowserError,
  examplesOf,
  LocalBrowser,
  PageCommand,
  sharedFlags,
  type Tab,
  Toolbox,
} from 'praisonai-browser/plugin';
import { clientTab } from '../../client-tab.js';

const NO_DISPLAY_NOTICE =
  'The browser has no window, because the MCP client passed on neither DISPLAY nor WAYLAND_DISPLAY. ' +
  "To see one, add DISPLAY to this server's env in the client's settings. With --headless this is not said.";

export default class Mcp extends BrowserCommand {
  static override summary = 'Serve the browser to an MCP client over standard input and output';
  static override description =
    'The client gets a tab of its own. By default it cannot run scripts, upload files or open local pages.';
  static override examples = examplesOf('', '--headless --temp-profile', '--allow-domain example.com --secret TOKEN');
  static override flags = {
    ...sharedFlags.permissions,
    'allow-local-urls': Flags.boolean({
      description: 'Let the client open file: and browser-internal pages',
      helpGroup: 'PERMISSION',
    }),
    confirm: Flags.boolean({
      description: 'Ask, through the client, before each action that changes the page',
      helpGroup: 'PERMISSION',
    }),
    tools: Flags.string({
      description: 'Also offer these groups of tools, such as reading',
      helpValue: 'GROUP',
      multiple: true,
      delimiter: ',',
    }),
    'temp-profile': Flags.boolean({ description: 'Use a fresh profile, and delete it afterwards' }),
    timeout: PageCommand.baseFlags.timeout,
    'download-dir': PageCommand.baseFlags['download-dir'],
  };

  /** Standard output belongs to the protocol, so errors go to standard error whatever the bin. */
  override async execute(caller: BrowserCommand['caller']): ReturnType<BrowserCommand['execute']> {
    return super.execute({ ...caller, stdout: caller.stderr });
  }

  override async run(): Promise<undefined> {
    const { flags } = await this.parse(Mcp);
    const { cwd, signal } = this.caller;
    const permissions = {
      ...this.unattendedPermissions(flags),
      confirm: flags.confirm,
      allowLocalUrls: flags['allow-local-urls'],
    };
    const { allowedDomains } = permissions;

    const request = { ...(await this.browserRequest(flags)), temporary: flags['temp-profile'] };
    const toolbox = new Toolbox(permissions, flags.tools);
    const downloadDir = resolve(cwd, flags['download-dir'] ?? this.settings.downloadDir);
    const timeoutMs = flags.timeout === undefined ? this.settings.timeoutMs : flags.timeout * 1000;
    const ending = new AbortController();
    const open = (): Promise<Tab> =>
      this.host.openTab(request, { scope: 'own', downloadDir, allowedDomains }, { signal: ending.signal });
    const tab = clientTab(open, { timeoutMs });
    // Clients start their servers whether or not they will use them, so nothing that a person would see starts early.
    const isUnseen = new LocalBrowser(request).headless && !request.port && !request.cdpUrl;
    if (isUnseen && request.engine === 'cdp') tab.open().catch(() => {}); // The first call tries again, and reports the failure.
    const notice = isUnseen && !request.headless ? NO_DISPLAY_NOTICE : undefined;
    if (notice) this.warn(notice);
    try {
      const { serve } = await import('../../server.js');
      await serve(tab, {
        version: this.config.version,
        toolbox,
        notice,
        signal,
        warn: this.host.notify,
        explain: (error) => this.explain(error),
      });
    } finally {
      ending.abort(new BrowserError('CANCELLED', 'The client has gone.'));
      await tab.close();
    }
    return undefined;
  }
}
