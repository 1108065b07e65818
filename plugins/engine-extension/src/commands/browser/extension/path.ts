import { BaseCommand, Bridge, examplesOf, type Reply } from 'praisonai-browser/plugin';

export default class ExtensionPath extends BaseCommand {
  static override summary = 'Print the folder to load into your own Chrome';
  static override description =
    'The folder is brought up to date and paired with your bridge. Load it at chrome://extensions, with Developer mode and "Load unpacked".';
  static override examples = examplesOf('');

  async run(): Promise<Reply> {
    await this.parse(ExtensionPath);
    const path = new Bridge({ home: this.settings.home, env: this.caller.env }).placeExtension();
    return { text: path, json: { path } };
  }
}
