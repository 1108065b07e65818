import type { Bin } from '../daemon/ipc/protocol.js';
import { BrowserError } from '../errors.js';
import type { Env } from '../options.js';
import input from '../system/stdin.cjs';

export type { Bin };

export interface Output {
  write(text: string): unknown;
  readonly isTTY?: boolean;
  readonly columns?: number;
}

/** Who runs a command. In the daemon that is another process, so commands never read `process` for these. */
export interface Caller {
  readonly bin: Bin;
  readonly cwd: string;
  readonly env: Env;
  readonly stdout: Output;
  readonly stderr: Output;
  readonly stdin: { readonly isTTY: boolean; read(): Promise<Uint8Array> };
  /** Aborted, with a `CANCELLED` error, on Ctrl+C, on termination, or when the caller is gone. */
  readonly signal: AbortSignal;
}

let interrupted: AbortSignal | undefined;

/** The first signal asks the command to stop; a second one ends the process as usual. */
function listenForInterrupt(): AbortSignal {
  const controller = new AbortController();
  const names = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  const stop = (): void => {
    // Not at once: signal-exit, which the lock library loads, kills the process if it finds no other listener.
    setImmediate(() => {
      for (const name of names) process.off(name, stop);
    });
    controller.abort(new BrowserError('CANCELLED', 'Cancelled.'));
  };
  for (const name of names) process.on(name, stop);
  return controller.signal;
}

/** This process as a caller. It handles Ctrl+C only once `signal` has been read; a library passes its own signal. */
export function processCaller(bin: Bin = 'praisonai', signal?: AbortSignal): Caller {
  return {
    bin,
    cwd: process.cwd(),
    env: process.env,
    stdout: process.stdout,
    stderr: process.stderr,
    get stdin() {
      return { isTTY: Boolean(process.stdin.isTTY), read: input.readStdin };
    },
    get signal() {
      if (signal) return signal;
      interrupted ??= listenForInterrupt();
      return interrupted;
    },
  };
}
