import { execFileSync } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';

/** The live processes whose command line holds all of these texts, as `{ pid, parent, args }`. */
export function processesWith(...texts) {
  return execFileSync('ps', ['-axww', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' })
    .split('\n')
    .flatMap((line) => {
      const [, pid, parent, state, args] = /^\s*(\d+) +(\d+) +(\S+) +(.*)$/.exec(line) ?? [];
      return pid && !state.startsWith('Z') && texts.every((text) => args.includes(text))
        ? [{ pid: Number(pid), parent: Number(parent), args }]
        : [];
    });
}

export function descendantsOf(ancestor, all = processesWith()) {
  return all.filter(({ parent }) => parent === ancestor).flatMap((child) => [child, ...descendantsOf(child.pid, all)]);
}

/** Waits until `probe` gives something true, and gives that. */
export async function eventually(probe, deadlineMs = 30_000) {
  for (const deadline = Date.now() + deadlineMs; Date.now() < deadline; await delay(50)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error(`It never came true: ${probe}`);
}
