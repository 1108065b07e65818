// Replays signup.flow with other values, on a profile of its own and with no model.
// Run: node examples/replay-flow.js
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { startExampleSite } from './site/server.js';

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));

/** `praisonai-browser … --profile example` */
async function browser(...args) {
  const words = [pathOf('../bin/praisonai-browser.cjs'), ...args, '--profile', 'example'];
  const [code] = await once(spawn(process.execPath, words, { stdio: 'inherit' }), 'exit');
  return code ?? 1;
}

const site = await startExampleSite();
const values = ['--var', 'name=Grace Hopper', '--var', 'email=grace@example.com'];
// --url moves the flow from the address that it names to this copy of the site.
process.exitCode = await browser('replay', pathOf('signup.flow'), '--url', `${site.url}signup`, ...values);
console.log('The site received:', site.state.registrations);
await browser('close');
await site.stop();
