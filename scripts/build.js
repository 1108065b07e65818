import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build, buildSync } from 'esbuild';
import { writeManifest } from './manifests.js';
import { withoutLocales } from './without-locales.js';

process.chdir(`${import.meta.dirname}/..`);

/** Drivers send the in-page code to the browser as text, so it becomes a module of string constants. */
function bundlePageScripts() {
  const bundle = (entry) =>
    JSON.stringify(buildSync({ entryPoints: [entry], bundle: true, minify: true, write: false }).outputFiles[0].text);
  const path = 'src/page/scripts.generated.ts';
  const source = `export const PAGE_SCRIPT: string = ${bundle('src/page/injected/index.ts')};
export const ACTIVITY_HOOK: string = ${bundle('src/page/injected/activity-hook.ts')};
export const STORAGE_SCRIPT: string = ${bundle('src/page/injected/storage/index.ts')};
`;
  if (!existsSync(path) || readFileSync(path, 'utf8') !== source) writeFileSync(path, source);
}

function bundleZod() {
  const banner = { js: `/*! zod\n${readFileSync('node_modules/zod/LICENSE', 'utf8')}*/` };
  return build({
    plugins: [withoutLocales],
    entryPoints: ['src/zod.ts'],
    outfile: 'dist/zod.js',
    bundle: true,
    minify: true,
    format: 'esm',
    banner,
  });
}

function node(...args) {
  const { status } = spawnSync(process.execPath, args, { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

const compile = (...projects) => node('node_modules/typescript/bin/tsc', '--build', ...projects);

/** The compiler leaves the output of deleted sources, and oclif would take that for commands. */
function removeOrphans(folder) {
  for (const file of readdirSync(`${folder}/dist`, { recursive: true })) {
    const source = file.replace(/\.(?:d\.)?(c?)[jt]s$/, '.$1ts');
    if (/\.c?ts$/.test(source) && !existsSync(`${folder}/src/${source}`)) rmSync(`${folder}/dist/${file}`);
  }
}

/** oclif wants a file for each command. An action that has examples needs no other code for one. */
async function writeActionCommands() {
  const { listActions } = await import('../dist/page/actions.js');
  for (const [name] of listActions().filter(([, { examples }]) => examples)) {
    const source = `import { actionCommand } from '../../cli/action-command.js';\nexport default actionCommand('${name}');\n`;
    writeFileSync(`dist/commands/browser/${name}.js`, source);
  }
}

/** The bins read which commands the daemon serves, and the digest by which a daemon knows that it is out of date. */
function writeBuildInfo(folders, commands) {
  const digest = createHash('sha256');
  for (const folder of folders) {
    const files = readdirSync(`${folder}/dist`, { recursive: true }).filter((file) => /\.c?js$/.test(file));
    for (const file of files.sort()) digest.update(readFileSync(`${folder}/dist/${file}`));
  }
  const served = commands.filter(({ runsInDaemon }) => runsInDaemon).map(({ id }) => id);
  writeFileSync('dist/daemon/ipc/build.json', JSON.stringify({ build: digest.digest('hex'), commands: served }));
}

bundlePageScripts();
compile('.');
await bundleZod();
const plugins = readdirSync('plugins')
  .map((name) => `plugins/${name}`)
  .filter((folder) => existsSync(`${folder}/tsconfig.json`));
if (plugins.length > 0) compile(...plugins);
if (existsSync('extension/build.js')) node('extension/build.js');
const commands = [];
for (const folder of ['.', ...plugins]) {
  removeOrphans(folder);
  if (folder === '.') await writeActionCommands();
  commands.push(...(await writeManifest(folder)));
}
writeBuildInfo(['.', ...plugins], commands);
