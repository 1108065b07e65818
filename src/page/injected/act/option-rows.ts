// Which elements are the options of a dropdown, and what they say.
import { labelsOf, nameOf, spokenText } from '../dom/names.js';
import { checkedState } from '../dom/states.js';
import { holds, lineage, queryAll, referencedBy } from '../dom/tree.js';
import { isRendered, isSeen } from '../dom/visibility.js';
import { rowsDrawnFor } from '../widgets/drawn-options.js';

export const OPTION = '[role=option], [role=menuitem], [role=menuitemradio], [role=menuitemcheckbox], [role=treeitem]';
const FIELDS = 'input:not([type=hidden]), select, textarea, [role=combobox], [aria-haspopup=listbox]';
const WIDGET_LEVELS = 6;
const WIDGET_HEIGHT = 160;

/** The control and the wrappers that hold no other field. They outlast a re-render of the control itself. */
export function widgetAround(control: Element): Element[] {
  const isOther = (field: Element): boolean =>
    !holds(control, field) &&
    !holds(field, control) &&
    field.ariaHidden !== 'true' &&
    field.clientWidth > 1 &&
    !field.closest(OPTION) &&
    isSeen(field);
  const widget = [control];
  for (const around of lineage(control).slice(1, WIDGET_LEVELS)) {
    const isTooBig = around.matches('body, html, form') || around.getBoundingClientRect().height >= WIDGET_HEIGHT;
    if (isTooBig || [...around.querySelectorAll(FIELDS)].some(isOther)) break;
    widget.push(around);
  }
  return widget;
}

/** Copies that are there for screen readers alone give way to the rows that are drawn. */
export function optionsIn(root: Element | Document): Element[] {
  const lists = [...(root instanceof Element ? [root] : []), ...queryAll('[role=listbox]', root)];
  const unseen = lists.filter(rowsDrawnFor);
  const declared = queryAll(OPTION, root).filter((option) => !unseen.some((list) => list.contains(option)));
  return [...declared, ...unseen.flatMap((list) => rowsDrawnFor(list) ?? [])];
}

/** The options in a control, and in the lists that it or its parts say that they work. */
export function linkedOptions(control: Element): Element[] {
  const owners = [control, ...control.querySelectorAll('[aria-controls], [aria-owns]')];
  const lists = owners.flatMap((owner) => [
    ...referencedBy(owner, 'aria-controls'),
    ...referencedBy(owner, 'aria-owns'),
  ]);
  return [...new Set([control, ...lists].flatMap(optionsIn))].filter(isRendered);
}

/** The suggestions that a text field says that it is showing. */
export function declaredOptions(field: Element): Element[] {
  const owner = field.closest('[aria-expanded]');
  const linked = [...new Set([field, owner ?? []].flat().flatMap(linkedOptions))];
  return (
    linked.length === 0 && owner?.ariaExpanded === 'true' && owner.role === 'combobox' ? optionsIn(document) : linked
  ).filter(isSeen);
}

export const labelOf = (option: Element): string =>
  option.role === 'treeitem' || labelsOf(option).length > 0
    ? nameOf(option, option.role ?? 'checkbox')
    : spokenText(option);

/** A checkbox that serves as an option may be hidden in its label. */
export const isRowSeen = (row: Element): boolean => [row, ...labelsOf(row)].some(isSeen);

/** The state that an option declares, or that of the checkbox in it. */
export function isChosen(option: Element): boolean {
  const box = option.querySelector(':is(input[type=checkbox], input[type=radio]):not(:scope [role=group] *)');
  return option.ariaSelected === 'true' || (checkedState(option) ?? (box && checkedState(box))) === true;
}

export const takesSeveral = (option: Element): boolean =>
  option.matches('[aria-multiselectable=true] *, [role=menuitemcheckbox], [type=checkbox], :has([type=checkbox])');
