import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { homeForChrome } from '../../browser/chrome/folders.js';
import { BaseCommand, examplesOf, type Reply } from '../../cli/base-command.js';
import { DEFAULT_PROFILE, profilesFolder } from '../../system/settings.js';

function foldersIn(folder: string): string[] {
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
}

export default class Profiles extends BaseCommand {
  static override summary = 'List the profiles';
  static override description = 'A profile is created the first time that --profile names it.';
  static override examples = examplesOf('', '--json');

  override async run(): Promise<Reply> {
    await this.parse(Profiles);
    const { home } = this.settings;
    const running = (await this.host.runningBrowsers()).map(({ profile }) => profile);
    const stored = [home, homeForChrome({ home, env: this.caller.env })]
      .flatMap((each) => foldersIn(join(profilesFolder(each), '..')).map((kind) => profilesFolder(each, kind)))
      .flatMap(foldersIn)
      .sort();
    const profiles = [...new Set([DEFAULT_PROFILE, ...stored])].map((name) => ({
      name,
      running: running.includes(name),
    }));
    return {
      text: profiles.map(({ name, running }) => (running ? `${name} (running)` : name)).join('\n'),
      json: { profiles },
    };
  }
}
