import { type Action, definitionOf } from '../page/actions.js';
import { resolveUpload } from './files.js';

/** The action with each of its `paths` made absolute and checked. */
export function resolveActionPaths<Given extends Action>(action: Given, cwd: string): Given {
  const resolved: Record<string, unknown> = { ...action };
  for (const field of definitionOf(action.action).paths ?? []) {
    resolved[field] = (resolved[field] as string[]).map((path) => resolveUpload(path, cwd));
  }
  return resolved as Given;
}
