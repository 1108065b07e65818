// Keeps track of whether, and where, the DOM has changed.
import type { Root } from './tree.js';

const MAX_TOUCHED = 200;
const roots = new Set<WeakRef<Root>>();
const observed = new WeakSet<Root>();
const listeners = new Set<(records: MutationRecord[]) => void>();
let touched = new Set<Element>();
let count = 0;
let contentCount = 0;

function note(records: MutationRecord[]): void {
  count += records.length;
  if (records.some(({ attributeName }) => attributeName !== 'class' && attributeName !== 'style')) contentCount++;
  for (const { type, target, addedNodes } of records) {
    if (touched.size >= MAX_TOUCHED) break;
    for (const node of type === 'childList' ? addedNodes : [target]) {
      const element = node instanceof Element ? node : node.parentElement;
      // A class on a large container says too little about where to look.
      if (element && (type !== 'attributes' || element.childElementCount < 4)) touched.add(element);
    }
  }
  if (records.length > 0) for (const listener of listeners) listener(records);
}

const observer = new MutationObserver(note);

export function observe(root: Root): void {
  if (observed.has(root)) return;
  observed.add(root);
  roots.add(new WeakRef(root));
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}

export function observedRoots(): Root[] {
  for (const root of roots) if (!root.deref()?.isConnected) roots.delete(root);
  return [...roots].flatMap((root) => root.deref() ?? []);
}

/** Goes up with every change. */
export function changeCount(): number {
  note(observer.takeRecords());
  return count;
}

/** Goes up with every change but those to classes and styles. */
export function contentVersion(): number {
  changeCount();
  return contentCount;
}

/**
 * Finds what matches under a root, by a selector that depends on no class, style or state. The document is searched
 * again only once its content has changed.
 */
export function finderOf<Found extends Element>(selector: string): (root?: Root) => Found[] {
  let known: { found: Found[]; at: number } | undefined;
  return (root = document) => {
    if (root !== document) return [...root.querySelectorAll<Found>(selector)];
    observe(document);
    const at = contentVersion();
    if (known?.at !== at) known = { found: [...document.querySelectorAll<Found>(selector)], at };
    return known.found;
  };
}

/** The elements that were added or rewritten since the last call. */
export function takeTouched(): Element[] {
  changeCount();
  const taken = [...touched];
  touched = new Set();
  return taken.filter((element) => element.isConnected);
}

export function onChange(listener: (records: MutationRecord[]) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
