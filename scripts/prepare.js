// npm runs this before it packs the project, and when it installs the project from git.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// For a global install from git, npm hands down its own settings, so the clone gets none of the build tools.
if (!existsSync('node_modules/typescript')) {
  const inherited = /^npm_config_(global|prefix|location|install_links|omit)$/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name)));
  const args = [process.env.npm_execpath, 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  const { status } = spawnSync(process.execPath, args, { env, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}
await import('./build.js');
