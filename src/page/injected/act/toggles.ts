// The state of a checkbox, a radio or a switch, through whatever the page does to it on a click.
import { type Found, present } from '../dom/locate.js';
import { elementOf, resolve } from '../dom/registry.js';
import { checkedState } from '../dom/states.js';
import { queryAll } from '../dom/tree.js';
import { classOfState } from '../widgets/stand-ins.js';
import { pin, pinnedNode } from './pinned.js';

export interface ToggleState {
  checked: boolean | 'mixed';
  /** Only for one that declares no state: the class that suggests that it is on, or ''. */
  stateClass?: string;
  /** The page has removed it, or changed its name or row. A wrong state may then be that of another row. */
  isGone?: boolean;
}

export interface Toggle extends ToggleState {
  found: Found;
  isNative: boolean;
}

function stateOf(element: Element): ToggleState | undefined {
  const checked = checkedState(element);
  if (checked !== undefined) return { checked };
  const stateClass = classOfState(element);
  return stateClass === undefined ? undefined : { checked: stateClass !== '', stateClass };
}

/** The checkbox, radio or switch that an element is, labels or wraps. */
export function toggleFor(id: number): Toggle | undefined {
  const element = elementOf(id);
  const own = element instanceof HTMLLabelElement ? (element.control ?? element) : element;
  // The items under an item of a tree have toggles of their own, and a drawn toggle may hide a native one.
  const inner = queryAll('input, [aria-checked]', element).filter(
    (each) =>
      checkedState(each) !== undefined && !(element.role === 'treeitem' && each.closest('[role=treeitem]') !== element),
  );
  const outermost = inner.filter((each) => !inner.some((other) => other !== each && other.contains(each)));
  const toggle =
    [element, own, ...(outermost.length === 1 ? outermost : [])].find((it) => checkedState(it) !== undefined) ??
    element;
  const state = stateOf(toggle);
  if (!state) return undefined;
  const found = present(toggle, toggle === element ? id : undefined);
  pin(toggle, found.id);
  return { ...state, found, isNative: toggle instanceof HTMLInputElement };
}

export function readToggle(id: number): ToggleState | undefined {
  const successor = resolve(id);
  if (typeof successor !== 'string') return stateOf(successor);
  const state = stateOf(pinnedNode(id) as Element);
  return state && { ...state, isGone: true };
}
