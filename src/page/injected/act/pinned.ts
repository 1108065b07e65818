// The elements that an action is working on. Its own input changes their names and rows, which would make a ref stale.
import { type Found, present } from '../dom/locate.js';
import { register, resolve } from '../dom/registry.js';

const MAX_PINNED = 200;
const pinned = new Map<number, Element>();

export function pin(element: Element, id = register(element)): number {
  pinned.delete(id);
  pinned.set(id, element);
  if (pinned.size > MAX_PINNED) pinned.delete(pinned.keys().next().value as number);
  return id;
}

/** The node as it was pinned, even if the page has removed it since. */
export const pinnedNode = (id: number): Element | undefined => pinned.get(id);

/** The node itself while it is on the page, and then what a re-render has put in its place. */
export function current(id: number): HTMLElement | undefined {
  const own = pinned.get(id);
  const element = own?.isConnected ? own : resolve(id);
  return typeof element === 'string' ? undefined : (element as HTMLElement);
}

export function presentPinned(id: number): Found | undefined {
  const element = current(id);
  return element && present(element);
}
