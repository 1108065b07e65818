import { Flags } from '@oclif/core';
import { BaseCommand, examplesOf, type Reply } from '../../cli/base-command.js';
import { browserFlags, varyFlag } from '../../cli/browser-command.js';
import { describeClosed } from '../../cli/running-browsers.js';
import { closeBrowsers } from '../../daemon/ipc/remote.js';
import { callHook } from '../../host/hooks.js';
import { DEFAULT_PROFILE } from '../../system/settings.js';

const selectors = ['engine', 'profile', 'port', 'cdp-url'];

export default class Close extends BaseCommand {
  static override summary = 'Close the browser';
  static override description = 'Logins are kept. A browser that was started elsewhere is left running.';
  static override examples = examplesOf('', '--profile work', '--all');
  static override flags = {
    all: Flags.boolean({
      char: 'a',
      description: 'Stop every browser, the bridge and the daemon',
      exclusive: selectors,
    }),
    profile: browserFlags.profile,
    engine: varyFlag(browserFlags.engine, { description: "Only this engine's browser" }),
    port: varyFlag(browserFlags.port, { description: 'Only the browser on this debug port' }),
    'cdp-url': varyFlag(browserFlags['cdp-url'], { description: 'Only the browser at this DevTools address' }),
  };

  override async run(): Promise<Reply> {
    const { all, engine, port, 'cdp-url': cdpUrl, profile } = (await this.parse(Close)).flags;
    const { home } = this.settings;
    const filter = { engine, port, cdpUrl, profile: profile ?? (all || port || cdpUrl ? undefined : DEFAULT_PROFILE) };
    // Wait for both before throwing, so that a plugin's failure leaves no browser running.
    const closing = closeBrowsers(home, filter, all);
    const stopping = all ? callHook('browser:stop', { home, env: this.caller.env }) : [];
    await Promise.allSettled([closing, stopping]);
    const [closed, stopped] = [await closing, await stopping];
    return {
      text: [describeClosed(closed), ...stopped].join('\n'),
      json: { message: 'Browser closed', closed, stopped },
    };
  }
}
