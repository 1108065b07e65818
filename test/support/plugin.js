import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Writes a plugin outside the checkout and gives its folder. Files in hooks/ and commands/ are declared for it. */
export function writePlugin(parent, name, files) {
  const folder = join(parent, name);
  const oclif = { hooks: {} };
  mkdirSync(folder, { recursive: true });
  for (const [path, source] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), source);
    const hook = /^hooks\/(.+)\.js$/.exec(path)?.[1];
    if (hook) oclif.hooks[/^(init|prerun|postrun|finally)$/.test(hook) ? hook : `browser:${hook}`] = `./${path}`;
    if (path.startsWith('commands/')) oclif.commands = './commands';
  }
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ name, version: '1.0.0', type: 'module', oclif }));
  return folder;
}

/** The source of an engines hook whose engine refuses to connect, with a message that shows it was reached. */
export const refusingEngine = (name) => `import { BrowserError } from 'praisonai-browser/plugin';
export default async () => [{
  name: '${name}',
  description: 'For tests',
  flags: { '${name}-size': { type: 'string', description: 'A size', options: ['small', 'large'] } },
  connect: async () => { throw new BrowserError('ENVIRONMENT', 'The ${name} engine was reached'); },
}];`;
