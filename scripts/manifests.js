import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Plugin, settings } from '@oclif/core';

settings.enableAutoTranspile = false;

/** Writes a package's oclif manifest, which spares each start from importing every command. Gives their classes. */
export async function writeManifest(folder) {
  const path = join(folder, 'oclif.manifest.json');
  const { oclif } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  rmSync(path, { force: true });
  if (!oclif.commands) return [];
  const plugin = new Plugin({
    root: resolve(folder),
    type: 'core',
    ignoreManifest: true,
    errorOnManifestCreate: true,
    respectNoCacheDefault: true,
  });
  await plugin.load();
  const commands = Object.values(plugin.manifest.commands).sort((a, b) => (a.id < b.id ? -1 : 1));
  const manifest = {
    version: plugin.manifest.version,
    commands: Object.fromEntries(commands.map((it) => [it.id, it])),
  };
  writeFileSync(path, `${JSON.stringify(manifest, null, 2)}\n`);
  return Promise.all(commands.map(({ id }) => plugin.findCommand(id, { must: true })));
}
