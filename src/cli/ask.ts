import { createInterface } from 'node:readline';
import type { Person } from '../agent/loop/options.js';
import { plainText } from '../system/terminal-text.js';
import type { Caller } from './caller.js';

/** Asks at this process's terminal. It gives nothing at the end of input. The terminal itself handles Ctrl+C. */
export async function askLine({ stderr }: Caller, question: string, signal: AbortSignal): Promise<string | undefined> {
  stderr.write(plainText(question));
  using lines = createInterface({ input: process.stdin, terminal: false, signal });
  for await (const line of lines) return line.trim();
  stderr.write('\n');
  signal.throwIfAborted();
  return undefined;
}

export async function askYesOrNo(caller: Caller, question: string, signal: AbortSignal): Promise<boolean> {
  return /^y(?:es)?$/i.test((await askLine(caller, `${question}? [y/N] `, signal)) ?? '');
}

export function personAtTerminal(caller: Caller): Person {
  const how = 'Do it in the browser and press Enter, or type a reply for the model. Ctrl+D stops the run.';
  return {
    handOver: (reason, signal) => askLine(caller, `The run needs you: ${reason}\n${how}\n> `, signal),
    confirm: (description, signal) => askYesOrNo(caller, description, signal),
  };
}
