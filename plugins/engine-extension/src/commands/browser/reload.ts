import {
  BaseCommand,
  type BridgeClient,
  BrowserError,
  browserFlags,
  connectBridge,
  DEFAULT_PROFILE,
  daemonStatus,
  examplesOf,
  extensionFolder,
  hasCode,
  noExtension,
  openBrowser,
  type PairingScope,
  placeExtension,
  type Reply,
  varyFlag,
} from 'praisonai-browser/plugin';
import { serverPortFlag } from '../../flags.js';
import { manualLoadSteps } from '../../manual-load.js';

const RETURN_MS = 15_000;

export default class Reload extends BaseCommand {
  static override summary = 'Reload the extension in every browser that is connected';
  static override description = 'Its folder is brought up to date first. A session that is running is cancelled.';
  static override examples = examplesOf('', '--profile work');
  static override flags = {
    profile: varyFlag(browserFlags.profile, { description: 'Only in the browser that was launched with this profile' }),
    'server-port': serverPortFlag,
  };

  async run(): Promise<Reply> {
    const { flags } = await this.parse(Reload);
    const scope = { home: this.settings.home, env: this.caller.env };
    const bridge = await connectBridge(scope, flags['server-port']);
    try {
      // A temporary browser of another process is that process's business.
      const names = bridge.extensions
        .map(({ browser }) => browser)
        .filter((name) => (flags.profile ? name === flags.profile : !name?.startsWith('@')));
      if (names.length === 0) throw noExtension(bridge.address, flags.profile);
      for (const name of new Set(names)) {
        await Promise.all([this.untilItReturns(scope, bridge), this.reload(scope, bridge, name)]);
      }
      return { text: 'Reloaded the extension.', json: { reloaded: names.length } };
    } finally {
      await bridge.close();
    }
  }

  private async reload(scope: PairingScope, bridge: BridgeClient, name: string | undefined): Promise<void> {
    const folder = placeExtension(scope, name);
    const browsers = name ? (await daemonStatus(scope.home))?.browsers : undefined;
    const launched = browsers?.find(({ engine, profile }) => engine === 'cdp' && profile === name);
    if (!launched) return void (await bridge.request({ type: 'reload', browser: name }, 'reloading'));
    // An extension that was loaded over CDP is gone for good if it reloads itself.
    const profile = name === DEFAULT_PROFILE ? undefined : name;
    const request = { ...scope, engine: 'cdp', profile, port: launched.port, options: {} };
    const context = { signal: this.caller.signal, notify: (text: string): void => void this.warn(text) };
    await (await openBrowser({ ...request, extensions: [folder], reloadExtensions: true }, context)).release();
  }

  private async untilItReturns({ home }: PairingScope, bridge: BridgeClient): Promise<void> {
    const count = bridge.extensions.length;
    let left = false;
    const isBack = (): true | undefined => {
      left ||= bridge.extensions.length < count;
      return (left && bridge.extensions.length >= count) || undefined;
    };
    await bridge.next(isBack, RETURN_MS, this.caller.signal).catch((error) => {
      if (!hasCode(error, 'TIMEOUT')) throw error;
      const steps = manualLoadSteps(extensionFolder(home), bridge.address);
      throw new BrowserError(
        'ENVIRONMENT',
        `The extension did not come back after reloading. Load it again:\n${steps}`,
      );
    });
  }
}
