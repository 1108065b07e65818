// A virtual list may give screen readers a few options of no size, and draw its real rows beside them with no role.

import { memo } from '../dom/memo.js';
import { floatingElements } from '../dom/modal.js';
import { childrenOf } from '../dom/tree.js';
import { isRendered, isTuckedAway } from '../dom/visibility.js';

/** The rows that are drawn for a list which is itself out of sight. Absent for any other list. */
export const rowsDrawnFor = memo((list: Element): Element[] | undefined => {
  const popup = list.parentElement;
  if (list.role !== 'listbox' || !popup || !list.checkVisibility()) return undefined;
  const box = list.getBoundingClientRect();
  if (box.width > 1 || !isTuckedAway(getComputedStyle(list), box)) return undefined;
  const isRow = (element: Element): boolean =>
    element.hasAttribute('aria-selected') || /pointer|not-allowed/.test(getComputedStyle(element).cursor);
  const rowsIn = (parent: Element): Element[] =>
    childrenOf(parent).flatMap((child) => {
      if (child === list || !child.textContent.trim() || child.matches('a, button, label')) return [];
      return isRow(child) ? child : rowsIn(child);
    });
  const rows = rowsIn(popup).filter(isRendered);
  // Beside a list that is merely shut lies the rest of the page, which does not have its options.
  const copies = childrenOf(list).map((copy) => (copy.ariaLabel ?? copy.textContent).trim());
  const isCopied = (row: Element): boolean =>
    row.hasAttribute('aria-selected') || copies.includes(row.textContent.trim());
  return rows.some(isCopied) || isOwnPopup(popup) ? rows : undefined;
});

function isOwnPopup(popup: Element): boolean {
  const layer = [popup, popup.parentElement].find((it) => it && /absolute|fixed/.test(getComputedStyle(it).position));
  return Boolean(layer && !layer.querySelector('input, [role=combobox]'));
}

export const drawnOptions = memo(() => new Set(floatingElements().flatMap((list) => rowsDrawnFor(list) ?? [])));

export const isDrawnOption = (element: Element): boolean => drawnOptions(undefined).has(element);
