// What is clickable without a role: by a listener of its own, or by that of its list.

import { memo } from './memo.js';
import { listensTo } from './revealed.js';
import { childrenOf } from './tree.js';

export const NATIVE_CONTROLS = 'a[href], button, input, select, textarea';
const PRESS_EVENTS = ['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup', 'contextmenu'];
const MAX_DEPTH = 3;
const PROSE = /^(p|span|b|i|section|pre|td|th|h[1-6])$/;

export function hearsPresses(element: Element): boolean {
  if (!listensTo(element, PRESS_EVENTS)) return element.hasAttribute('onclick');
  // A framework's root listens to everything, on behalf of what is inside it.
  return !PRESS_EVENTS.every((type) => listensTo(element, [type]));
}

/** The items of the list that this element is, or is a wrapper of. */
export const itemsIn = memo((listener: Element): Element[] => {
  let list = listener;
  for (let depth = 1; depth < MAX_DEPTH && list.childElementCount === 1; depth++)
    list = list.firstElementChild as Element;
  const items = childrenOf(list);
  const [first] = items;
  if (!first || items.length < 2 || PROSE.test(first.localName) || list.matches('tr, [role=row]')) return [];
  // Two plain `div`s are more often the title and the text of one card.
  const isList = first.matches('li, tr, [class]') || items.length > 2;
  if (!isList || listener.querySelector(NATIVE_CONTROLS)) return [];
  const isAlike = (item: Element): boolean =>
    item.localName === first.localName && item.classList[0] === first.classList[0];
  return items.every(isAlike) && items.every((item) => item.textContent.trim() !== '') ? items : [];
});

export function isDelegatedItem(element: Element): boolean {
  let list = element.parentElement;
  for (let depth = 0; list && depth < MAX_DEPTH; depth++, list = list.parentElement)
    if (list !== document.body && hearsPresses(list)) return itemsIn(list).includes(element);
  return false;
}

const hasTabStop = memo(
  (list: Element): boolean => list.querySelector(':scope > [tabindex="0"], :scope > * > [tabindex="0"]') !== null,
);

/** In a list with a roving focus, one item is the tab stop and the others can be focused only by script. */
export function hasRovingFocus(element: Element): boolean {
  if (
    !element.hasAttribute('tabindex') ||
    element.hasAttribute('role') ||
    element.querySelector('[tabindex], a, button, input')
  )
    return false;
  const item = element.parentElement?.childElementCount === 1 ? element.parentElement : element;
  const isPeer = (other: Element | null): boolean =>
    other?.localName === item.localName &&
    (item === element ? other : other.firstElementChild)?.hasAttribute('tabindex') === true;
  const list = item.parentElement;
  return list !== null && [item.previousElementSibling, item.nextElementSibling].some(isPeer) && hasTabStop(list);
}
