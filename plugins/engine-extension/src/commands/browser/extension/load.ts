import { resolve } from 'node:path';
import { Args } from '@oclif/core';
import { Bridge, BrowserCommand, BrowserError, examplesOf, type Reply } from 'praisonai-browser/plugin';
import { Launch } from '../../../launcher.js';
import { manualLoadSteps } from '../../../manual-load.js';
import { inspectExtension } from '../../../validate.js';

export default class ExtensionLoad extends BrowserCommand {
  static override summary = 'Load a paired copy of the extension into Chrome';
  static override description =
    'Into the browser that page commands use, or the one on --port. It stays loaded until that browser closes.';
  static override examples = examplesOf('', 'extension/dist --port 9222');
  static override takesEngineFlags = false;
  static override args = {
    path: Args.string({ description: 'A build of the extension (default: the installed one)' }),
  };

  async run(): Promise<Reply> {
    const { args, flags } = await this.parse(ExtensionLoad);
    const source = args.path ? resolve(this.caller.cwd, args.path) : Bridge.extension.built;
    const { name, version, id } = inspectExtension(source);
    const request = await this.browserRequest({ ...flags, engine: 'cdp' });
    const launch = new Launch(request, { withExtension: true, startsBridge: false, stays: true, source });
    await launch.start(this.host).finally(() => launch.release());
    if (launch.refusal) {
      const steps = manualLoadSteps(launch.pairing.placeExtension(undefined, source), launch.bridgeAddress);
      throw new BrowserError('ENVIRONMENT', `${launch.refusal} Load it by hand:\n${steps}`);
    }
    const next = launch.connected ? 'It is connected to the bridge.' : `Next: ${this.invocation} start`;
    return { text: `Loaded ${name} ${version}. ${next}`, json: { id, version, connected: launch.connected } };
  }
}
