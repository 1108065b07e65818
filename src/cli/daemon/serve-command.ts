import { statSync } from 'node:fs';
import type { ClientChannel } from '../../daemon/daemon.js';
import type { CommandCall } from '../../daemon/ipc/protocol.js';
import { useBrowsersOf } from '../../daemon/open.js';
import type { BrowserPool } from '../../daemon/pool.js';
import { refuseInput } from '../../errors.js';
import { forgetHost, loadCommand, loadHost } from '../../host/host.js';
import { listPath } from '../../host/installed/installed.js';
import type { BaseCommand } from '../base-command.js';
import type { Caller } from '../caller.js';

/** These are written for a process of their own: they read `process.env`, and print to `process.stdout`. */
const LIFECYCLE_HOOKS = ['init', 'prerun', 'postrun', 'finally'];

let knownPlugins: number | undefined;

/** Has the plugins read again if some were installed or removed since the last call, and says whether they were. */
export async function refreshHost(pool: BrowserPool): Promise<boolean> {
  useBrowsersOf(pool);
  const plugins = statSync(listPath(await loadHost()), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const changed = plugins !== (knownPlugins ?? plugins);
  knownPlugins = plugins;
  if (changed) forgetHost();
  return changed;
}

export async function runCommand(
  { id, argv, bin, cwd, env, stdin, stdout, stderr }: CommandCall,
  channel: ClientChannel,
  signal: AbortSignal,
): Promise<number | 'declined'> {
  const host = await loadHost();
  const hasHooks = host.getPluginsList().some(({ hooks }) => LIFECYCLE_HOOKS.some((name) => hooks[name]?.length));
  if (hasHooks) return 'declined';
  const Command = await loadCommand(host, id);
  if (!Command) refuseInput(`Unknown command: ${id.replaceAll(':', ' ')}`);
  const caller: Caller = {
    bin,
    cwd,
    env,
    signal,
    stdin: { ...stdin, read: async () => Buffer.from(await channel.call('stdin', {}, signal), 'base64') },
    stdout: { ...stdout, write: (text) => channel.emit('stdout', text) },
    stderr: { ...stderr, write: (text) => channel.emit('stderr', text) },
  };
  signal.throwIfAborted();
  channel.emit('accepted', {});
  const command = new Command(argv, host) as BaseCommand;
  return (await command.suitsDaemon(caller)) ? command.execute(caller) : 'declined';
}
