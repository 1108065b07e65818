// Guesses at what a field has opened beside itself. They decide only whether the field is left to judge its text.
import { hearsPresses, isDisabled } from '../dom/roles.js';
import { elementAt, holds, lineage } from '../dom/tree.js';

/** How far from the field its popup is looked for. */
const REACHES = [12, 40];
const INSET = 20;

/** What lies just above and below a field. */
export function neighboursOf(field: Element): Element[] {
  const { left, right, top, bottom } = field.getBoundingClientRect();
  const hits = [left + INSET, right - INSET].flatMap((x) =>
    REACHES.flatMap((reach) => [elementAt(x, bottom + reach), elementAt(x, top - reach)]),
  );
  return [...new Set([...new Set(hits)].flatMap(lineage))].filter((each) => !holds(each, field));
}

export const isFloating = (element: Element): boolean => /absolute|fixed/.test(getComputedStyle(element).position);

/** Lists without roles, as typeahead.js and jQuery UI draw them. */
export function looksLikeSuggestions(element: Element): boolean {
  if (!element.textContent.trim() || element.closest('[role=alert], [role=status], [role=tooltip], label'))
    return false;
  return isFloating(element) || element.matches('[role=option], li') || getComputedStyle(element).cursor === 'pointer';
}

/** A list may give the role of an option to a note such as "No results", which nobody can pick. */
export function isMereNote(options: Element[], typed: string): boolean {
  const [only] = options;
  if (!only || options.every(isDisabled)) return true;
  const isPickable =
    only.matches('[id], [aria-selected], [tabindex], :has(a, button)') ||
    hearsPresses(only) ||
    getComputedStyle(only).cursor === 'pointer' ||
    only.textContent.toLowerCase().includes(typed.toLowerCase());
  return options.length === 1 && !isPickable;
}
