// The bins' entry point. It is CommonJS and loads little, since its start-up is most of a warm command's time.
import fs = require('node:fs');
import tty = require('node:tty');
import frames = require('../../system/frames.cjs');
import stateFolder = require('../../system/home.cjs');
import address = require('../../daemon/ipc/address.cjs');

import type { Socket } from 'node:net';
import type { CommandCall, Message } from '../../daemon/ipc/protocol.js' with { 'resolution-mode': 'import' };
import type { ErrorData } from '../../errors.js' with { 'resolution-mode': 'import' };
import type { Bin } from '../caller.js' with { 'resolution-mode': 'import' };

/** A daemon that is exiting closes the connection before it accepts the command. The next attempt starts a new one. */
const ATTEMPTS = 3;
const ACCEPT_MS = 30_000;
const LOST: ErrorData = {
  code: 'OUTCOME_UNKNOWN',
  interruption: 'BROWSER_LOST',
  error:
    'The daemon stopped during this command, which may have taken effect (outcome unknown). The next one starts it again.',
};

/** An exit code; an error to print; `declined` if this process must run the command; nothing if it was not accepted. */
type Outcome = number | ErrorData | 'declined' | undefined;

/** Setting up `process.stdout` for a pipe costs a millisecond, so that is left for when the pipe is full. */
function writerFor(name: 'stdout' | 'stderr', descriptor: number): (text: string) => void {
  let streaming = tty.isatty(descriptor);
  return (text) => {
    let rest = Buffer.from(text);
    try {
      while (!streaming && rest.length > 0) rest = rest.subarray(fs.writeSync(descriptor, rest));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EPIPE') return;
      streaming = true;
      (require('../output-faults.cjs') as typeof import('../output-faults.cjs'))(name);
    }
    if (streaming) process[name].write(rest);
  };
}

async function readInput(): Promise<string> {
  const { readStdin } = require('../../system/stdin.cjs') as typeof import('../../system/stdin.cjs');
  return (await readStdin()).toString('base64');
}

function sendCommand(socket: Socket, call: CommandCall): Promise<Outcome> {
  const writers = { stdout: writerFor('stdout', 1), stderr: writerFor('stderr', 2) };
  let outcome: Outcome;
  const deadline = setTimeout(() => {
    outcome = { code: 'TIMEOUT', error: 'The daemon does not answer. Run: praisonai browser close --all' };
    socket.destroy();
  }, ACCEPT_MS);
  frames.readMessages<Message>(socket, ({ id, method, params, result, error }) => {
    if (method === 'accepted') {
      clearTimeout(deadline);
      outcome = LOST;
    } else if (method === 'stdout' || method === 'stderr') writers[method](params as string);
    else if (method === 'stdin') void readInput().then((input) => socket.write(frames.frame({ id, result: input })));
    else if (id !== undefined) {
      outcome = error ?? (result as Outcome);
      socket.destroy();
    }
  });
  socket.write(frames.frame({ id: 1, method: 'command', params: call }));
  return new Promise((resolve) =>
    socket.once('close', () => {
      clearTimeout(deadline);
      resolve(outcome);
    }),
  );
}

async function askDaemon(bin: Bin, words: string[]): Promise<Outcome> {
  const { build, commands } = address.readBuildInfo();
  const length = [3, 2].find((count) => commands.includes(words.slice(0, count).join(':')));
  const ownWords = words.includes('--') ? words.slice(0, words.indexOf('--')) : words;
  if (!length || ownWords.includes('--help') || ownWords.includes('-h')) return undefined;
  const env = { ...process.env };
  const terminal = (name: 'stdout' | 'stderr', descriptor: number): CommandCall['stdout'] =>
    tty.isatty(descriptor) ? { isTTY: true, columns: process[name].columns } : { isTTY: false };
  const call: CommandCall = {
    build,
    id: words.slice(0, length).join(':'),
    argv: words.slice(length),
    bin,
    cwd: process.cwd(),
    env,
    stdin: { isTTY: tty.isatty(0) },
    stdout: terminal('stdout', 1),
    stderr: terminal('stderr', 2),
  };
  const home = stateFolder(env, call.cwd);
  for (let attempt = 0; attempt < ATTEMPTS; attempt += 1) {
    const socket =
      (await address.connectToDaemon(home)) ??
      (await (require('../../daemon/ipc/spawn.cjs') as typeof import('../../daemon/ipc/spawn.cjs'))(home, env));
    const outcome = await sendCommand(socket, call);
    if (outcome !== undefined) return outcome;
  }
  return undefined;
}

async function start(bin: Bin): Promise<void> {
  const given = process.argv.slice(2);
  const words = bin === 'praisonai' || given[0] === '--version' ? given : ['browser', ...given];
  // If the daemon cannot start, run the command in this process, which hits the same error and reports it.
  const outcome = await askDaemon(bin, words).catch(() => undefined);
  if (typeof outcome === 'number') {
    process.exitCode = outcome;
    return;
  }
  process.getBuiltinModule('node:module').enableCompileCache();
  await (await import('../main.js')).main(bin, words, outcome === 'declined' ? undefined : outcome);
}

export = start;
