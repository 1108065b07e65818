import { accessSync, constants, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { BrowserError, messageOf } from '../errors.js';
import { type Action, definitionOf } from '../page/actions.js';

/** The absolute path of a file that the user named, once it is known to be readable. */
export function resolveInputFile(path: string, cwd: string): string {
  const file = resolve(cwd, path);
  try {
    accessSync(file, constants.R_OK);
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw new BrowserError('INVALID_INPUT', missing ? `No such file: ${file}` : `Cannot read: ${messageOf(error)}`);
  }
  if (statSync(file).isDirectory()) throw new BrowserError('INVALID_INPUT', `${file} is a folder. Name a file.`);
  return file;
}

/** The action with each of its `paths` made absolute and checked. */
export function resolveActionPaths<Given extends Action>(action: Given, cwd: string): Given {
  const resolved: Record<string, unknown> = { ...action };
  for (const field of definitionOf(action.action).paths ?? []) {
    resolved[field] = (resolved[field] as string[]).map((path) => resolveInputFile(path, cwd));
  }
  return resolved as Given;
}
