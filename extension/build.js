import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

process.chdir(fileURLToPath(new URL('.', import.meta.url)));

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const { version } = readJson('../package.json');

const typeCheck = spawnSync(process.execPath, ['../node_modules/typescript/bin/tsc'], { stdio: 'inherit' });
if (typeCheck.status !== 0) process.exit(typeCheck.status ?? 1);

/** zod's messages in sixty languages would be a third of the service worker, which Chrome reads anew at each wake. */
const withoutLocales = {
  name: 'without-locales',
  setup: (bundler) => bundler.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: 'export {}' })),
};

rmSync('dist', { recursive: true, force: true });
cpSync('static', 'dist', { recursive: true });
writeFileSync('dist/manifest.json', `${JSON.stringify({ ...readJson('manifest.json'), version }, null, 2)}\n`);
await build({
  absWorkingDir: process.cwd(),
  entryPoints: Object.fromEntries(
    ['background', 'content', 'offscreen', 'sidepanel'].map((part) => [part, `src/${part}/index.ts`]),
  ),
  outdir: 'dist',
  bundle: true,
  plugins: [withoutLocales],
  // Names stay, so that errors in the extension's console can be read.
  minifySyntax: true,
  minifyWhitespace: true,
  target: 'chrome128',
});
