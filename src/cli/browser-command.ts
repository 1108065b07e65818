import { Flags, type Interfaces } from '@oclif/core';
import type { BrowserRequest, EngineFlag } from '../browser/engine.js';
import { refuseInput } from '../errors.js';
import type { Permissions } from '../guard/permissions.js';
import { findEngine, listEngines } from '../host/engines.js';
import { toBrowserRequest } from '../library/options.js';
import { DEFAULT_PAGE_ENGINE, readSeconds } from '../system/settings.js';
import { BaseCommand, type Values } from './base-command.js';
import { type PermissionFlags, readPermissions, requireSecretSites } from './permissions.js';

const helpGroup = 'BROWSER';

export const browserFlags = {
  engine: Flags.string({ description: 'The engine that drives the browser', helpValue: 'NAME', helpGroup }),
  profile: Flags.string({ description: 'A separate browser with its own logins', helpValue: 'NAME', helpGroup }),
  headless: Flags.boolean({ description: 'Start the browser with no window', allowNo: true, helpGroup }),
  port: Flags.integer({
    char: 'p',
    description: 'Attach to the Chrome on this debug port, or start one there',
    helpValue: 'PORT',
    min: 1,
    max: 65_535,
    helpGroup,
  }),
  'cdp-url': Flags.string({ description: 'Attach to this DevTools address', helpValue: 'URL', helpGroup }),
  proxy: Flags.string({ description: 'Start the browser with this proxy server', helpValue: 'URL', helpGroup }),
};

export type BrowserFlags = Partial<Interfaces.InferredFlags<typeof browserFlags>> & Values;

/** A flag whose value is a positive number of seconds. */
export const secondsFlag = Flags.custom<number>({
  helpValue: 'SECONDS',
  parse: async (text, _context, { name }) => readSeconds(`--${name}`, text),
});

/** A command that chooses a browser. It accepts the shared browser flags, and those that engines declare. */
export abstract class BrowserCommand extends BaseCommand {
  static override baseFlags = { ...BaseCommand.baseFlags, ...browserFlags };
  static takesEngineFlags = true;

  protected override async lateFlags(): Promise<Interfaces.FlagInput> {
    return (this.ctor as typeof BrowserCommand).takesEngineFlags ? engineFlags() : {};
  }

  /** What `sharedFlags.permissions` grant, where no person names the start page. */
  protected unattendedPermissions(flags: PermissionFlags): Permissions {
    const permissions = readPermissions(flags, this.caller);
    requireSecretSites(permissions);
    return permissions;
  }

  protected async browserRequest(flags: BrowserFlags, defaultEngine = DEFAULT_PAGE_ENGINE): Promise<BrowserRequest> {
    const engine = await findEngine(flags.engine ?? this.settings.engine ?? defaultEngine);
    const options: BrowserRequest['options'] = {};
    for (const owner of await listEngines()) {
      for (const name of Object.keys(owner.flags ?? {})) {
        if (flags[name] === undefined) continue;
        options[name] = flags[name] as string | number | boolean;
        const commandOwnsIt = name in (this.ctor.flags ?? {});
        if (commandOwnsIt || 'choose' in engine || engine.flags?.[name]) continue;
        refuseInput(`--${name} needs --engine ${owner.name}; the engine is ${engine.name}.`);
      }
    }
    const { profile, headless, port, proxy, 'cdp-url': cdpUrl } = flags;
    const wanted = { engine: engine.name, profile, headless, port, cdpUrl, proxy, engineOptions: options };
    return toBrowserRequest(wanted, this.caller);
  }
}

/** The flags of every installed engine. */
export async function engineFlags(): Promise<Interfaces.FlagInput> {
  const declared = (await listEngines()).flatMap(({ name: engine, flags = {} }) =>
    Object.entries(flags).map(([name, flag]) => [name, toFlag(flag, engine)]),
  );
  return Object.fromEntries(declared);
}

function toFlag({ type, description, options }: EngineFlag, engine: string): Interfaces.FlagInput[string] {
  const help = { description: `${description} (${engine} engine)`, helpGroup };
  if (type === 'boolean') return Flags.boolean(help);
  return type === 'integer' ? Flags.integer({ ...help, helpValue: 'N' }) : Flags.string({ ...help, options });
}

/** A shared flag with another letter, description or default. */
export function varyFlag<Flag extends object>(
  flag: Flag,
  changes: { char?: Interfaces.AlphabetLowercase; description?: string; default?: unknown },
): Flag {
  return { ...flag, ...changes };
}
