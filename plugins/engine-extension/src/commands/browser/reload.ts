import { Flags } from '@oclif/core';
import {
  BaseCommand,
  BrowserError,
  browserFlags,
  checkProfileName,
  connectBridge,
  extensionFolder,
  noExtension,
  placeExtension,
  type Reply,
} from 'praisonai-browser/plugin';
import { manualLoadSteps } from '../../manual-load.js';

const RETURN_MS = 10_000;

export default class Reload extends BaseCommand {
  static override summary = 'Reload the extension';
  static override description = 'Its folder is brought up to date first. A session that is running is cancelled.';
  static override examples = ['<%= config.bin %> <%= command.id %>'];
  static override flags = {
    profile: browserFlags.profile,
    'server-port': Flags.integer({ description: "The bridge's port", helpValue: 'PORT', min: 1, max: 65_535 }),
  };

  async run(): Promise<Reply> {
    const { flags } = await this.parse(Reload);
    const { env, signal } = this.caller;
    const scope = { home: this.settings.home, env };
    const browser = flags.profile && checkProfileName(flags.profile);
    const bridge = await connectBridge(scope, flags['server-port']);
    try {
      const before = bridge.extensions;
      if (!(await bridge.hasExtension(browser, 0, signal))) throw noExtension(bridge.address, browser);
      for (const each of before) placeExtension(scope, each.browser);
      let left = false;
      const returned = bridge.next(
        () => {
          left ||= bridge.extensions.length < before.length;
          return (left && bridge.extensions.length >= before.length) || undefined;
        },
        RETURN_MS,
        signal,
      );
      await Promise.all([bridge.request({ type: 'reload', browser }, 'reloading'), returned]).catch((error) => {
        if (error.code !== 'TIMEOUT') throw error;
        const steps = manualLoadSteps(extensionFolder(scope.home), bridge.address);
        throw new BrowserError(
          'ENVIRONMENT',
          `The extension did not come back after reloading. Load it again:\n${steps}`,
        );
      });
      return { text: 'Reloaded the extension.' };
    } finally {
      await bridge.close();
    }
  }
}
