import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Errors, type Hook } from '@oclif/core';
import { shareHost } from './share-host.js';

const LOCAL_PATH = /^(\.{1,2}([\\/]|$)|[\\/]|[a-z]:[\\/])|^[^:]+\.(tgz|tar\.gz)$/i;

/** Prepares the `plugins` commands, which load a plugin before it is on the list. */
const preparse: Hook<'preparse'> = async function ({ argv, options }) {
  const command = options.context?.id ?? '';
  if (!/^plugins:(install|add|link)$/.test(command)) return argv;
  shareHost(this.config);
  return command === 'plugins:link' ? argv : argv.map(toPackageSpec);
};

/** oclif would take a path for the name of a GitHub repository. */
function toPackageSpec(word: string): string {
  if (!LOCAL_PATH.test(word)) return word;
  if (!existsSync(word)) throw new Errors.CLIError(`No such file: ${resolve(word)}`);
  // npm records the path unescaped, and oclif finds the plugin by comparing the two.
  return decodeURI(pathToFileURL(word).href);
}

export default preparse;
