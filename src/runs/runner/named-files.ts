import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { LiteralStep } from '../../agent/loop/events.js';
import type { AgentOptions } from '../../agent/loop/options.js';
import { resolveUpload } from '../../system/files.js';

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/**
 * The files that a user's goal names, in literal `upload` steps or in its words. Words count only if the goal speaks
 * of uploading, so that "search for .env examples" gives nothing away.
 */
export function filesNamedIn(
  { goal, untrustedGoal, files = {} }: Pick<AgentOptions, 'goal' | 'untrustedGoal' | 'files'>,
  steps: LiteralStep[],
  cwd: string,
): Record<string, string> {
  if (untrustedGoal) return {};
  const expand = (name: string): string => resolve(cwd, name.replace(/^~(?=[/\\])/, homedir()));
  const named = steps.flatMap((step) => (step.action === 'upload' ? step.files : []));
  if (steps.length === 0 && /\b(?:upload|attach)/i.test(goal)) {
    const words = [...goal.matchAll(/"([^"]+)"|\B'([^']+)'\B|\S+/g)].map(
      ([word, double, single]) => double ?? single ?? word.replace(/^\(|[.,;:!?)]+$/g, ''),
    );
    named.push(...words.filter((word) => isFile(expand(word))));
  }
  return Object.fromEntries(named.map((name) => [name, files[name] ?? resolveUpload(expand(name), cwd)]));
}
