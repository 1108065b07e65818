// `npm start`: sets up, then runs the given goal, or one on the example site.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { BIN, setUp } from './setup.js';

async function browser(args, stdio = 'inherit') {
  // npm changes to the project's folder; paths on the command line are meant from where it was called.
  const child = spawn(process.execPath, [BIN, 'browser', ...args], { stdio, cwd: process.env.INIT_CWD });
  const [code] = await once(child, 'exit');
  return code ?? 1;
}

async function runExample(flags) {
  const { EXAMPLE_GOAL, startExampleSite } = await import('../examples/site/server.js');
  const site = await startExampleSite();
  const profile = ['--profile', 'example'];
  try {
    return await browser(['run', EXAMPLE_GOAL, '--url', site.url, ...profile, ...flags]);
  } finally {
    await browser(['close', ...profile], 'ignore');
    await site.stop();
  }
}

setUp();
// Ctrl+C reaches the run too, which ends in good order.
process.on('SIGINT', () => {});
const args = process.argv.slice(2);
const engine = args.some((word) => /^--engine(=|$)/.test(word)) ? [] : ['--engine', 'cdp'];
process.exitCode = args.length === 0 ? await runExample(engine) : await browser(['run', ...engine, ...args]);
