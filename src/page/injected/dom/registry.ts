// Gives elements ids that keep their meaning: this element, with this name, in this row.
import { changeCount } from './changes.js';
import { memo } from './memo.js';
import { nameOf } from './names.js';
import { controlRole, roleOf } from './roles.js';
import { contextOf, isInRow, nearbyWords } from './rows.js';
import { allElements } from './tree.js';
import { isRendered } from './visibility.js';

/** Tells this document's ids from those of the frame's earlier documents. */
export const documentId = Math.random().toString(36).slice(2, 10);

const PRUNE_AT = 20_000;

interface Entry {
  id: number;
  element: WeakRef<Element>;
  tag: string;
  role: string;
  name: string;
  keys: string[];
  rowLabel: string | undefined;
  /** Without a row, these must be the same for a re-rendered element to be this one. They may change around the element itself. */
  nearby: string;
  /** Another element looks the same in every way, so a look-alike cannot be trusted to be this one. */
  hasTwin: boolean;
  /** The DOM's version when its row was last looked at. */
  checkedAt: number;
}

const byId = new Map<number, Entry>();
const byElement = new WeakMap<Element, Entry>();
const bySignature = new Map<string, Entry>();
let nextId = 1;
let pruneAt = PRUNE_AT;

const domVersion = memo(changeCount);

const signatureOf = ({
  tag,
  role,
  name,
  keys,
  nearby,
}: Pick<Entry, 'tag' | 'role' | 'name' | 'keys' | 'nearby'>): string => [tag, role, name, nearby, ...keys].join('\n');

/** A container's text is not its identity: it is named for display only. */
const isNamedByItself = (role: string): boolean => role !== 'element' && role !== 'scrollable';

function fits(element: Element, entry: Entry, name = nameOf(element, entry.role)): boolean {
  return (name === entry.name || !isNamedByItself(entry.role)) && isInRow(element, entry.name, entry.keys);
}

function holderOf(entry: Entry): Element | undefined {
  const element = entry.element.deref();
  return element?.isConnected && fits(element, entry) ? element : undefined;
}

function bind(entry: Entry, element: Element): number {
  entry.element = new WeakRef(element);
  byElement.set(element, entry);
  return entry.id;
}

function prune(): void {
  for (const [id, entry] of byId) {
    const element = entry.element.deref();
    if (element?.isConnected && byElement.get(element) === entry) continue;
    byId.delete(id);
    bySignature.delete(signatureOf(entry));
  }
  pruneAt = byId.size * 2 + PRUNE_AT;
}

export function register(element: Element, role = roleOf(element), name = nameOf(element, role)): number {
  const known = byElement.get(element);
  const isUnchanged = known?.checkedAt === domVersion(undefined) && known.role === role && known.name === name;
  if (
    known?.element.deref() === element &&
    (isUnchanged || fits(element, known, known.role === role ? name : undefined))
  ) {
    known.checkedAt = domVersion(undefined);
    return known.id;
  }
  const context = contextOf(element, name);
  const traits = {
    tag: element.localName,
    role,
    name,
    keys: context?.keys ?? [],
    nearby: context ? '' : nearbyWords(element, name),
  };
  const signature = signatureOf(traits);
  const alike = bySignature.get(signature);
  if (alike && !alike.hasTwin && !holderOf(alike)) return bind(alike, element);
  if (alike) alike.hasTwin = true;
  if (byId.size >= pruneAt) prune();
  const entry = {
    ...traits,
    id: nextId++,
    element: new WeakRef(element),
    rowLabel: context?.label,
    hasTwin: Boolean(alike),
    checkedAt: domVersion(undefined),
  };
  byId.set(entry.id, entry);
  bySignature.set(signature, entry);
  byElement.set(element, entry);
  return entry.id;
}

/** The element that an id was last seen to mean, whatever has become of it. */
export function elementOf(id: number): Element {
  const element = byId.get(id)?.element.deref();
  if (!element) throw new Error('The element is gone from the page.');
  return element;
}

function successorOf(entry: Entry): Element | undefined {
  if (entry.hasTwin) return undefined;
  const successors = allElements().filter((element) => {
    if (element.localName !== entry.tag || (controlRole(element) ?? entry.role) !== entry.role) return false;
    if (nameOf(element, entry.role) !== entry.name || !fits(element, entry) || !isRendered(element)) return false;
    if (entry.nearby && nearbyWords(element, entry.name) !== entry.nearby) return false;
    // One that has a ref of its own, and still means it, is another thing. So is one in a row, if this was in none.
    const own = byElement.get(element);
    return (
      !(own && own !== entry && fits(element, own)) &&
      (entry.keys.length > 0 || !contextOf(element, entry.name)?.listed)
    );
  });
  return successors.length === 1 ? successors[0] : undefined;
}

/** The element that an id means now, following a re-render; else why it is stale. */
export function resolve(id: number): Element | string {
  const entry = byId.get(id);
  if (!entry) return 'its element is gone';
  const element = holderOf(entry) ?? successorOf(entry);
  if (element) {
    bind(entry, element);
    return element;
  }
  const quote = JSON.stringify;
  const was = `${entry.role} ${quote(entry.name)}${entry.rowLabel ? ` in ${quote(entry.rowLabel)}` : ''}`;
  const changed = entry.element.deref();
  if (!changed?.isConnected) return `${was} is no longer on the page`;
  const name = nameOf(changed, entry.role);
  const row = contextOf(changed, name)?.label;
  return `it was ${was}, and is now ${quote(name)}${row ? ` in ${quote(row)}` : ''}`;
}
