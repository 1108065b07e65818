import { Flags } from '@oclif/core';
import { BaseCommand, Bridge, BrowserError, examplesOf, hasCode, type Reply } from 'praisonai-browser/plugin';
import type { BridgeClient } from '../../bridge.js';
import { serverPortFlag } from '../../flags.js';
import { manualLoadSteps } from '../../manual-load.js';

const RETURN_MS = 15_000;

export default class Reload extends BaseCommand {
  static override summary = 'Reload the extension in every browser that is connected';
  static override description = 'Its folder is brought up to date first. A session that is running is cancelled.';
  static override examples = examplesOf('', '--profile work');
  static override flags = {
    profile: Flags.string({
      description: 'Only in the browser that was launched with this profile',
      helpValue: 'NAME',
    }),
    'server-port': serverPortFlag,
  };

  async run(): Promise<Reply> {
    const { flags } = await this.parse(Reload);
    const pairing = new Bridge({ home: this.settings.home, env: this.caller.env }, flags['server-port']);
    await using bridge = await pairing.connect();
    // A name that starts with @ is another process's temporary browser: leave it alone.
    const names = bridge.extensions
      .map(({ browser }) => browser)
      .filter((name) => (flags.profile ? name === flags.profile : !name?.startsWith('@')));
    if (names.length === 0) throw bridge.noExtension(flags.profile);
    for (const name of new Set(names)) {
      await Promise.all([this.untilItReturns(pairing, bridge), this.reload(pairing, bridge, name)]);
    }
    return { text: 'Reloaded the extension.', json: { reloaded: names.length } };
  }

  private async reload(pairing: Bridge, bridge: BridgeClient, name: string | undefined): Promise<void> {
    const folder = pairing.placeExtension(name);
    const browsers = name ? await this.host.runningBrowsers() : undefined;
    const launched = browsers?.find(({ engine, profile }) => engine === 'cdp' && profile === name);
    if (!launched) return void (await bridge.request({ type: 'reload', browser: name }, 'reloading'));
    // An extension that was loaded over CDP is gone for good if it reloads itself.
    const profile = name === 'default' ? undefined : name;
    const request = { home: pairing.home, env: pairing.env, engine: 'cdp', profile, port: launched.port, options: {} };
    await (await this.host.openBrowser({ ...request, extensions: [folder], reloadExtensions: true })).release();
  }

  private async untilItReturns(pairing: Bridge, bridge: BridgeClient): Promise<void> {
    const count = bridge.extensions.length;
    let left = false;
    const isBack = (): true | undefined => {
      left ||= bridge.extensions.length < count;
      return (left && bridge.extensions.length >= count) || undefined;
    };
    await bridge.next(isBack, RETURN_MS, this.caller.signal).catch((error) => {
      if (!hasCode(error, 'TIMEOUT')) throw error;
      const steps = manualLoadSteps(pairing.extensionFolder(), bridge.address);
      throw new BrowserError(
        'ENVIRONMENT',
        `The extension did not come back after reloading. Load it again:\n${steps}`,
      );
    });
  }
}
