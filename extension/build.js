// Builds dist/. With --watch it builds again at each change, with source maps and without checking the types.
import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build, context } from 'esbuild';
import { withoutLocales } from '../scripts/without-locales.js';

process.chdir(import.meta.dirname);

const watching = process.argv.includes('--watch');
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

const staticFiles = {
  name: 'static-files',
  setup(bundler) {
    bundler.onStart(() => {
      const manifest = { ...readJson('manifest.json'), version: readJson('../package.json').version };
      cpSync('static', 'dist', { recursive: true });
      writeFileSync('dist/manifest.json', `${JSON.stringify(manifest, null, 2)}\n`);
    });
    // No script imports these files, so esbuild is told of them while it loads one.
    bundler.onLoad({ filter: /sidepanel.index\.ts$/ }, () => {
      const files = readdirSync('static', { recursive: true }).map((file) => resolve('static', file));
      return { watchFiles: [resolve('manifest.json'), ...files] };
    });
  },
};

const options = {
  absWorkingDir: process.cwd(),
  entryPoints: Object.fromEntries(
    ['background', 'content', 'offscreen', 'sidepanel'].map((part) => [part, `src/${part}/index.ts`]),
  ),
  outdir: 'dist',
  bundle: true,
  plugins: [withoutLocales, staticFiles],
  target: `chrome${readJson('manifest.json').minimum_chrome_version}`,
};

if (watching) {
  await (await context({ ...options, sourcemap: 'inline', logLevel: 'info' })).watch();
  console.log('To try a change, run: praisonai browser reload');
} else {
  const typeCheck = spawnSync(process.execPath, ['../node_modules/typescript/bin/tsc'], { stdio: 'inherit' });
  if (typeCheck.status !== 0) process.exit(typeCheck.status ?? 1);
  rmSync('dist', { recursive: true, force: true });
  // Names stay, so that errors in the extension's console can be read.
  await build({ ...options, minifySyntax: true, minifyWhitespace: true });
}
