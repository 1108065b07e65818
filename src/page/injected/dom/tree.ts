// The tree as it is rendered: through shadow roots and slots.
import { shadowOf } from './revealed.js';

export type Root = Document | ShadowRoot;

type Part = Element | string;

export function visitNode(node: Node, visit: (part: Part) => void): void {
  if (node instanceof Element) visit(node);
  else if (node instanceof Text) visit(node.data);
}

/** The children as elements and strings. Most elements hold only text, which is had without touching a text node. */
export function forEachPart(element: Element, visit: (part: Part) => void, shadow = shadowOf(element) ?? null): void {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : undefined;
  if (assigned?.length) for (const node of assigned) visitNode(node, visit);
  else if (!shadow && !element.firstElementChild) visit(element.textContent);
  else for (let child = (shadow ?? element).firstChild; child; child = child.nextSibling) visitNode(child, visit);
}

/** The child elements. On a form with a field named "children", the property of that name is the field. */
export function childrenOf(parent: ParentNode | null): Element[] {
  const children: Element[] = [];
  for (let child = parent?.firstElementChild; child; child = child.nextElementSibling) children.push(child);
  return children;
}

export function parentOf(node: Node): Element | undefined {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return undefined;
  const root = shadowOf(parent);
  if (!root) return parent;
  // `assignedSlot` is null for a closed root.
  const slots = root.mode === 'open' ? [(node as Element).assignedSlot] : [...root.querySelectorAll('slot')];
  return slots.find((slot) => root.mode === 'open' || slot?.assignedNodes().includes(node)) ?? parent;
}

/** The element and then its ancestors, nearest first. */
export function lineage(element: Element | undefined): Element[] {
  const chain: Element[] = [];
  for (let each = element; each; each = parentOf(each)) chain.push(each);
  return chain;
}

export function holds(outer: Element, inner: Element | undefined): boolean {
  return lineage(inner).includes(outer);
}

export function rootOf(element: Element): Root {
  return element.getRootNode() as Root;
}

/** Every element under a root, those in shadow roots included. */
export function allElements(root: Root | Element = document, found: Element[] = []): Element[] {
  const own = root instanceof Element && shadowOf(root);
  if (own) allElements(own, found);
  for (const element of root.querySelectorAll('*')) {
    found.push(element);
    const shadow = shadowOf(element);
    if (shadow) allElements(shadow, found);
  }
  return found;
}

export function queryAll(selector: string, root: Root | Element = document): Element[] {
  const shadows = [...(root instanceof Element ? [root] : []), ...allElements(root)].flatMap(
    (it) => shadowOf(it) ?? [],
  );
  return [root, ...shadows].flatMap((each) => [...each.querySelectorAll(selector)]);
}

export function elementAt(x: number, y: number): Element | undefined {
  let hit = document.elementFromPoint(x, y) ?? undefined;
  while (hit) {
    const inner = shadowOf(hit)?.elementFromPoint(x, y);
    if (!inner || inner === hit || rootOf(inner) !== shadowOf(hit)) break;
    hit = inner;
  }
  return hit;
}

/** What lies at the points of a grid over the viewport. */
export function sampleScreen(steps: readonly number[]): Element[] {
  return steps.flatMap((x) => steps.flatMap((y) => elementAt(x * innerWidth, y * innerHeight) ?? []));
}

export function focusedElement(): Element | undefined {
  let focused = document.activeElement ?? undefined;
  while (focused) {
    const inner = shadowOf(focused)?.activeElement;
    if (!inner) break;
    focused = inner;
  }
  return focused;
}

export function referencedBy(element: Element, attribute: string): Element[] {
  const ids = element.getAttribute(attribute)?.split(/\s+/) ?? [];
  return ids.flatMap((id) => rootOf(element).getElementById?.(id) ?? []);
}
