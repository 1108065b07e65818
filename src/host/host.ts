import { join } from 'node:path';
import { type Command, type Config, settings } from '@oclif/core';
import { Host } from './installed/tolerant-host.js';

export const PACKAGE_ROOT: string = join(import.meta.dirname, '../../');

let loaded: Promise<Host> | undefined;

/** The oclif host with its plugins, loaded once for the process. */
export function loadHost(): Promise<Host> {
  // Everything is compiled; looking for TypeScript sources costs time and warns about linked plugins.
  settings.enableAutoTranspile = false;
  loaded ??= Host.open(PACKAGE_ROOT);
  return loaded;
}

/** Makes the next `loadHost` read the list of plugins again. */
export function forgetHost(): void {
  loaded = undefined;
}

type CommandClass = new (argv: string[], host: Config) => Command;

const commandClasses = new WeakMap<Command.Loadable, Promise<Command.Class>>();

/** A command's class. oclif's own `load` looks for the file again on every call. */
export async function loadCommand(host: Config, id: string): Promise<CommandClass | undefined> {
  const command = host.findCommand(id);
  if (!command) return undefined;
  const loading = commandClasses.get(command) ?? command.load();
  commandClasses.set(command, loading);
  return (await loading) as unknown as CommandClass;
}
