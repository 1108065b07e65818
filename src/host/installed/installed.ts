import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Config, Errors, ModuleLoader, Plugin } from '@oclif/core';
import type { Engine } from '../../browser/engine.js';
import { settlesWithin } from '../../deadline.js';
import { messageOf } from '../../errors.js';

const LOAD_TIMEOUT_MS = 10_000;

/** An entry in the list that `plugins install` and `plugins link` keep. */
export interface PluginRecord {
  name: string;
  type: 'user' | 'link';
  root?: string;
  tag?: string;
  url?: string;
}

export const listPath = (config: Config): string => join(config.dataDir, 'package.json');

export async function readPluginList(config: Config): Promise<PluginRecord[]> {
  try {
    return JSON.parse(await readFile(listPath(config), 'utf8')).oclif?.plugins ?? [];
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
    throw error;
  }
}

export function describeBroken(name: string, error: unknown): string {
  const [firstLine = ''] = messageOf(error).split('\n');
  const cause = firstLine.replace(/^\[MODULE_NOT_FOUND\] .*?: (?=Cannot)|\.$/g, '');
  return `The plugin ${name} is broken: ${cause}. Reinstall it, or remove it with: praisonai plugins uninstall ${name}`;
}

/** Loads an installed plugin, followed by the plugins that it brings along. Throws if any of them is broken. */
export async function loadInstalled(record: PluginRecord, config: Config): Promise<Plugin[]> {
  // oclif would give the daemon the package.json that it read before a reinstall.
  const root = record.root ?? join(config.dataDir, 'node_modules', record.name);
  const pjson = JSON.parse(await readFile(join(root, 'package.json'), 'utf8'));
  const loading = loadFamily({ ...record, root, pjson });
  if (await settlesWithin(loading, LOAD_TIMEOUT_MS)) return loading;
  throw new Error(`it did not load within ${LOAD_TIMEOUT_MS / 1000} s`);
}

async function loadFamily(options: Plugin['options']): Promise<Plugin[]> {
  const plugin = new Plugin({ ...options, errorOnManifestCreate: true });
  await plugin.load();
  for (const { target } of Object.values(plugin.hooks).flat()) {
    await ModuleLoader.load(plugin, join(plugin.root, target));
  }
  for (const command of plugin.commands) {
    const { load } = command;
    command.load = () =>
      load().catch((error) => Promise.reject(new Errors.CLIError(describeBroken(plugin.name, error))));
  }
  const children = (plugin.pjson.oclif.plugins ?? []).map((name) =>
    loadFamily({ name, root: plugin.root, type: plugin.type, parent: plugin }),
  );
  return [plugin, ...(await Promise.all(children)).flat()];
}

export function isEngineList(answer: unknown): answer is Engine[] {
  const isEngine = (engine: Record<string, unknown> | undefined): boolean =>
    typeof engine?.name === 'string' && typeof (engine.connect ?? engine.choose) === 'function';
  return Array.isArray(answer) && answer.every(isEngine);
}
