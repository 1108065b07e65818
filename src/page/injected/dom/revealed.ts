// What the driver can see and a script cannot: closed shadow roots, listeners, and which frame an iframe holds.

const closedRoots = new WeakMap<Element, ShadowRoot>();
const listeners = new WeakMap<Element, Set<string>>();
const frameIds = new WeakMap<Element, string>();
const frameOwners = new Map<string, WeakRef<Element>>();
/** Whether each was defined when it was probed. */
const probed = new WeakMap<Element, boolean>();
let suspects: Element[] = [];

export function noteShadowRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
}

export function noteListeners(element: Element, types: string[]): void {
  listeners.set(element, new Set([...(listeners.get(element) ?? []), ...types]));
}

export function noteFrame(owner: Element, frameId: string): void {
  frameIds.set(owner, frameId);
  frameOwners.set(frameId, new WeakRef(owner));
}

export function shadowOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

export function hasListeners(element: Element): boolean {
  return listeners.has(element);
}

export function listensTo(element: Element, types: readonly string[]): boolean {
  const heard = listeners.get(element);
  return heard !== undefined && types.some((type) => heard.has(type));
}

export function frameIdOf(owner: Element): string | undefined {
  return frameIds.get(owner);
}

export function ownerOf(frameId: string): Element | undefined {
  return frameOwners.get(frameId)?.deref();
}

/** Marks an element that may hide a closed root. Each is probed once, and again if it is upgraded later. */
export function suspectHost(element: Element): void {
  const wasDefined = probed.get(element);
  if (wasDefined || wasDefined === element.matches(':defined')) return;
  probed.set(element, element.matches(':defined'));
  suspects.push(element);
}

export function hasSuspectedHosts(): boolean {
  return suspects.length > 0;
}

export function takeSuspectedHosts(): Element[] {
  const taken = suspects;
  suspects = [];
  return taken;
}
