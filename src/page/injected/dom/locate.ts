import { shorten } from '../../../text.js';
import type { Target } from '../../target.js';
import { scriptsOnTheirWay } from '../act/hydration.js';
import { isShown } from '../act/surface.js';
import { labelOf } from '../identity/context.js';
import { matchesOf, nearMisses, type Purpose } from './find.js';
import { nameOf } from './names.js';
import { documentId, register, resolve } from './registry.js';
import { roleOf } from './roles.js';

const MAX_LISTED = 10;

export interface Found {
  documentId: string;
  id: number;
  role: string;
  name: string;
  context: string | undefined;
  shown: boolean;
  /** A script that may bring it to life has yet to arrive. */
  awaitsScripts: boolean;
}

export interface Search {
  /** The first few, or as many as a position needs. */
  found: Found[];
  count: number;
  rank: number;
}

export function present(element: Element, knownId?: number): Found {
  const role = roleOf(element);
  const name = nameOf(element, role);
  const id = knownId ?? register(element, role, name);
  return {
    documentId,
    id,
    role,
    name: shorten(name, 60),
    context: role === 'option' || role === 'dialog' ? undefined : labelOf(element, name),
    shown: isShown(element),
    awaitsScripts: scriptsOnTheirWay().length > 0,
  };
}

function resolveIn(ownDocument: string, id: number): Element | string {
  return ownDocument === documentId ? resolve(id) : 'it is from a page that is no longer open';
}

export function follow(ownDocument: string, id: number): Found | { stale: string } {
  const element = resolveIn(ownDocument, id);
  return typeof element === 'string' ? { stale: element } : present(element, id);
}

/** Why the first of these ids that is stale is so. */
export function firstStale(ownDocument: string, ids: number[]): { id: number; stale: string } | undefined {
  for (const id of ids) {
    const element = resolveIn(ownDocument, id);
    if (typeof element === 'string') return { id, stale: element };
  }
  return undefined;
}

export function search(target: Exclude<Target, { kind: 'ref' }>, purpose?: Purpose): Search | 'invalid' {
  try {
    if (target.kind === 'css') document.createDocumentFragment().querySelector(target.selector);
  } catch {
    return 'invalid';
  }
  const { elements, rank } = matchesOf(target, purpose);
  const wanted = Math.max(MAX_LISTED, (target.kind === 'named' && target.position) || 0);
  return { found: elements.slice(0, wanted).map((element) => present(element)), count: elements.length, rank };
}

export function suggest(name: string, purpose?: Purpose): Found[] {
  return nearMisses(name, purpose)
    .slice(0, MAX_LISTED / 2)
    .map((element) => present(element));
}
