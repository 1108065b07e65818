/** An element by what a person sees. Written `button "Delete" in "Alice" #2`; all but the name is optional. */
export interface NamedTarget {
  role?: string;
  name: string;
  /** A cell, title or label of its row or card; or several, in order, joined by `PIECE_SEPARATOR`. */
  context?: string;
  /** Which of several that are alike in all else, from 1. */
  position?: number;
}

export const PIECE_SEPARATOR = ' | ';

export type Target =
  | { kind: 'ref'; ref: string }
  | { kind: 'css'; selector: string }
  | { kind: 'text'; text: string }
  | ({ kind: 'named' } & NamedTarget);

const REF = /^(?:@|ref[:=])?(e\d+)$/;
const QUOTED = String.raw`"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"`;
const NAMED = new RegExp(`^(?:([a-z]+) )?(${QUOTED})(?: in (${QUOTED}))?(?: #([1-9]\\d*))?$`);

export function parseTarget(target: string): Target {
  const ref = REF.exec(target)?.[1];
  if (ref) return { kind: 'ref', ref };
  if (target.startsWith('text=')) return { kind: 'text', text: target.slice(5).replace(/^(["'])(.*)\1$/s, '$2') };
  const [, role, name, context, position] = NAMED.exec(target) ?? [];
  if (name === undefined) return { kind: 'css', selector: target };
  return {
    kind: 'named',
    role,
    name: JSON.parse(name),
    context: context && JSON.parse(context),
    position: position ? Number(position) : undefined,
  };
}

/** Such text is valid as a selector, but tags have no capitals and no accents. */
export function readsAsWords(selector: string): boolean {
  return /^(?=.*\p{Ll})(?=.*[^ a-z\d-])[\p{L}\d -]+$/u.test(selector);
}

export function formatTarget({ role, name, context, position }: NamedTarget): string {
  const parts = [role, JSON.stringify(name), context && `in ${JSON.stringify(context)}`, position && `#${position}`];
  return parts.filter(Boolean).join(' ');
}
