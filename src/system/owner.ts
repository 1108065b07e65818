import { hostname } from 'node:os';

/** The process that holds something on disk. */
export interface Owner {
  pid: number;
  host: string;
}

export function thisOwner(): Owner {
  return { pid: process.pid, host: hostname() };
}

/** `undefined` when it cannot be known: there is no owner, or it is on another machine. */
export function isRunning(owner: Owner | undefined): boolean | undefined {
  if (owner?.host !== hostname()) return undefined;
  try {
    return process.kill(owner.pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
