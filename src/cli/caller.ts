import type { Bin } from '../daemon/ipc/protocol.js';
import { BrowserError } from '../errors.js';
import type { CallerContext } from '../host/hooks.js';
import input from '../system/stdin.cjs';

export type { Bin };

export interface Output {
  write(text: string): unknown;
  readonly isTTY?: boolean;
  readonly columns?: number;
}

/** Who runs a command, with their streams. A command never reads `process` for these: it may run in the daemon. */
export interface Caller extends CallerContext {
  readonly bin: Bin;
  readonly stdout: Output;
  readonly stderr: Output;
  readonly stdin: { readonly isTTY: boolean; read(): Promise<Uint8Array> };
}

let interrupted: AbortSignal | undefined;

/** The first signal asks the command to stop; a second one ends the process as usual. */
function listenForInterrupt(): AbortSignal {
  const controller = new AbortController();
  const names = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  const stop = (): void => {
    // Remove them later: signal-exit, which the lock library loads, kills the process if it finds no other listener.
    setImmediate(() => {
      for (const name of names) process.off(name, stop);
    });
    controller.abort(new BrowserError('CANCELLED', 'Cancelled.'));
  };
  for (const name of names) process.on(name, stop);
  return controller.signal;
}

/** This process as a caller. It handles Ctrl+C only once `signal` has been read. */
export function processCaller(bin: Bin): Caller {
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
      interrupted ??= listenForInterrupt();
      return interrupted;
    },
  };
}
