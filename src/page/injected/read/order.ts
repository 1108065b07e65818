// The order in which a person reads an element's children, where CSS makes it differ from the markup's.

import { partsOfRow } from '../dom/grids.js';
import { childrenOf } from '../dom/tree.js';

/** A grid that was just sorted slides its rows to the places that their own styles name already. */
function restingBox(child: Element): DOMRect {
  const box = child.getBoundingClientRect();
  const own = (child as HTMLElement).style;
  if (!own?.transform && !own?.top) return box;
  const now = getComputedStyle(child);
  if (now.transitionDuration === '0s') return box;
  if (/^translate(Y|3d)?\((-?[\d.]+px,? ?)+\)$/.test(own.transform))
    box.y += new DOMMatrix(own.transform).f - new DOMMatrix(now.transform).f;
  if (/^-?[\d.]+px$/.test(own.top)) box.y += Number.parseFloat(own.top) - Number.parseFloat(now.top) || 0;
  return box;
}

/** Row by row, and in each from where the script begins. */
function byPlace(children: Element[], direction: string): Element[] {
  const sign = direction === 'rtl' ? -1 : 1;
  return children
    .map((child) => ({ child, box: restingBox(child) }))
    .sort((a, b) => Math.round((a.box.top - b.box.top) / 8) || sign * (a.box.left - b.box.left))
    .map(({ child }) => child);
}

/** Virtual lists and grids place each row and cell by a style of its own, and reuse them in any order. */
function isPlacedByScript(child: Element): boolean {
  const style = child.hasAttribute('style') && (child as HTMLElement).style;
  return Boolean(
    style && (style.top || style.left || style.transform) && getComputedStyle(child).position === 'absolute',
  );
}

/** Absent when it is the markup's order. */
export function visualOrder(element: Element, style: CSSStyleDeclaration, display: string): Element[] | undefined {
  const first = element.firstElementChild;
  if (!first?.nextElementSibling) return undefined;
  const isFlex = display.endsWith('flex');
  let ordered: Element[];
  if (isFlex || display.endsWith('grid')) {
    const children = childrenOf(element);
    const orders = new Map(children.map((child) => [child, Number(getComputedStyle(child).order)]));
    ordered = children.toSorted((a, b) => (orders.get(a) ?? 0) - (orders.get(b) ?? 0));
    if (isFlex && style.flexDirection.endsWith('reverse')) ordered.reverse();
    if ((!isFlex && style.gridTemplateAreas !== 'none') || children.every(isPlacedByScript))
      ordered = byPlace(ordered, style.direction);
  } else if (isPlacedByScript(first) && childrenOf(element).every(isPlacedByScript)) {
    ordered = byPlace(childrenOf(element), style.direction);
  } else return undefined;
  const hasOwnText = (): boolean => [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
  return childrenOf(element).every((child, index) => child === ordered[index]) || hasOwnText() ? undefined : ordered;
}

/** The parts of a row with pinned columns. Empty for all but the first, which stands for them. */
export function partsToRead(row: Element): Element[] {
  const parts = partsOfRow(row);
  return parts[0] === row ? parts : [];
}
