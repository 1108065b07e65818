// Gives elements ids that keep their meaning: this element, with this name, in this row.

import { shorten } from '../../../text.js';
import { PIECE_SEPARATOR } from '../../target.js';
import {
  fingerprintOf,
  type Identity,
  identityOf,
  lastingText,
  standsInFor,
  stillStandsFor,
} from '../identity/identity.js';
import { contentVersion } from './changes.js';
import { imageOf } from './image-maps.js';
import { memo } from './memo.js';
import { nameOf } from './names.js';
import { controlRole, roleOf } from './roles.js';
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
  identity: Identity;
  signature: string;
  /** Another element looks the same in every way, so a look-alike cannot be trusted to be this one. */
  hasTwin: boolean;
  /** The DOM's version when its row was last looked at. */
  checkedAt: number;
  madeAt: number;
}

const byId = new Map<number, Entry>();
const byElement = new WeakMap<Element, Entry>();
const bySignature = new Map<string, Entry>();
let nextId = 1;
let pruneAt = PRUNE_AT;

const domVersion = memo(contentVersion);

/** A container's text is not its identity: it is named for display only. */
const isNamedByItself = (role: string): boolean => role !== 'element' && role !== 'scrollable';

/** How many ids there are for each control and row, ages aside. */
const lookAlikes = memo(() => Map.groupBy(byId.values(), likenessOf));
const likenessOf = ({ role, name, identity }: Entry): string => `${role} ${name} ${lastingText(identity)}`;
const wasUnique = (entry: Entry) => (): boolean => (lookAlikes(undefined).get(likenessOf(entry))?.length ?? 1) === 1;

function fits(element: Element, entry: Entry, name = nameOf(element, entry.role)): boolean {
  return (
    (name === entry.name || !isNamedByItself(entry.role)) && stillStandsFor(element, entry.identity, wasUnique(entry))
  );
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
    bySignature.delete(entry.signature);
  }
  pruneAt = byId.size * 2 + PRUNE_AT;
}

/** Takes the element as it is now for what the id means, once the two are known to be the same. */
function refresh(entry: Entry, element: Element): number {
  const now = identityOf(element);
  // The last row of a list no longer looks like a row, and is one still.
  if (now.text !== undefined || entry.identity.text === undefined) entry.identity = now;
  entry.checkedAt = domVersion(undefined);
  return bind(entry, element);
}

export function register(element: Element, role = roleOf(element), name = nameOf(element, role)): number {
  const known = byElement.get(element);
  if (known?.element.deref() === element) {
    const isUnchanged = known.checkedAt === domVersion(undefined) && known.role === role && known.name === name;
    // A field's value changes without a change to the DOM.
    if (isUnchanged && known.identity.details.length === 0) return known.id;
    if (fits(element, known, known.role === role ? name : undefined)) return refresh(known, element);
  }
  const identity = identityOf(element);
  const signature = [element.localName, role, name, fingerprintOf(identity)].join('\n');
  const alike = bySignature.get(signature);
  if (alike && !alike.hasTwin && !holderOf(alike)) return refresh(alike, element);
  if (alike) alike.hasTwin = true;
  if (byId.size >= pruneAt) prune();
  const entry = {
    id: nextId++,
    element: new WeakRef(element),
    tag: element.localName,
    role,
    name,
    identity,
    signature,
    hasTwin: Boolean(alike),
    checkedAt: domVersion(undefined),
    madeAt: domVersion(undefined),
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
    if (nameOf(element, entry.role) !== entry.name || !isRendered(imageOf(element) ?? element)) return false;
    // One that was on the page beside it, and still means what it did then, is another thing.
    const own = byElement.get(element);
    return (
      standsInFor(element, entry.identity, wasUnique(entry)) &&
      !(own && own !== entry && own.madeAt <= entry.checkedAt && fits(element, own))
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
  const was = `${entry.role} ${quote(entry.name)}${placeIn(entry.identity)}`;
  const changed = entry.element.deref();
  if (!changed?.isConnected) return `${was} is no longer on the page`;
  return `it was ${was}, and is now ${quote(nameOf(changed, entry.role))}${placeIn(identityOf(changed))}`;
}

function placeIn({ text, details, subjects }: Identity): string {
  const pieces = text ? text.split('\n') : [...details.map(({ words }) => words), ...(subjects[0]?.pieces ?? [])];
  return pieces.length > 0 ? ` in ${JSON.stringify(shorten(pieces.join(PIECE_SEPARATOR), 100))}` : '';
}
