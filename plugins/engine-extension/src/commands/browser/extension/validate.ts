import { resolve } from 'node:path';
import { Args } from '@oclif/core';
import { BaseCommand, Bridge, examplesOf, type Reply } from 'praisonai-browser/plugin';
import { inspectExtension } from '../../../validate.js';

export default class ExtensionValidate extends BaseCommand {
  static override summary = "Check a built extension's manifest and files";
  static override examples = examplesOf('', 'extension/dist');
  static override args = { path: Args.string({ description: 'The folder (default: the one in the state folder)' }) };

  async run(): Promise<Reply> {
    const { args } = await this.parse(ExtensionValidate);
    const { cwd, env } = this.caller;
    const info = inspectExtension(
      args.path ? resolve(cwd, args.path) : new Bridge({ home: this.settings.home, env }).placeExtension(),
    );
    const pairing = info.paired ? 'yes' : `no (${this.invocation} extension load FOLDER loads a paired copy)`;
    return {
      text: `${info.name} ${info.version} is valid\n   Folder: ${info.path}\n   Id: ${info.id}\n   Paired: ${pairing}`,
      json: info,
    };
  }
}
