// The browser's own dropdown, and how to tell it from the others.
import { elementOf } from '../dom/registry.js';
import { oneLine } from '../dom/visibility.js';
import { simplify } from '../protocol.js';
import { dropdownDrawnFor } from '../widgets/stand-ins.js';
import { announceChange } from './pickers.js';
import { pin } from './pinned.js';

function nativeSelectFor(element: Element): HTMLSelectElement | undefined {
  const select = element instanceof HTMLLabelElement ? element.control : element;
  return select instanceof HTMLSelectElement ? select : undefined;
}

export function dropdownKind(id: number): 'native' | 'redrawn' | 'suggestions' | 'custom' | 'none' {
  const element = elementOf(id);
  const select = nativeSelectFor(element);
  if (select) return dropdownDrawnFor(select) ? 'redrawn' : 'native';
  // Opening these to look for options would follow a link, submit a form or flip a switch.
  const { form, type } = element as HTMLButtonElement;
  const acts =
    element.matches('a[href]:not([href^="#"]), input[type=checkbox], input[type=radio]') || (form && type === 'submit');
  if (acts && !element.matches('[role=combobox], [aria-haspopup], [aria-expanded]')) return 'none';
  return element instanceof HTMLInputElement && element.list ? 'suggestions' : 'custom';
}

/** The dropdown that a library has drawn for a select. It would not learn of a choice made in the select itself. */
export function drawnDropdown(id: number): number | undefined {
  const drawn = dropdownDrawnFor(nativeSelectFor(elementOf(id)) as HTMLSelectElement);
  return drawn && pin(drawn);
}

export type NativeChoice =
  { id: number; labels: string[] } | { missing: string; available: string[] } | { refused: string };

export function chooseNative(id: number, wanted: string[]): NativeChoice {
  const select = nativeSelectFor(elementOf(id)) as HTMLSelectElement;
  if (wanted.length > 1 && !select.multiple) return { refused: 'takes one option only.' };
  const options = [...select.options];
  const chosen: HTMLOptionElement[] = [];
  for (const text of wanted) {
    const tests = [
      (option: HTMLOptionElement) => oneLine(option.label) === oneLine(text),
      (option: HTMLOptionElement) => option.value === text,
      (option: HTMLOptionElement) => simplify(option.label) === simplify(text),
    ];
    const matches = tests.map((test) => options.filter(test)).find((found) => found.length > 0) ?? [];
    const [option] = matches.filter((each) => !each.matches(':disabled'));
    if (matches.length === 0) return { missing: text, available: options.map(({ label }) => oneLine(label)) };
    if (!option) return { refused: `has the option ${JSON.stringify(text)}, but it is disabled.` };
    const values = [...new Set(matches.map(({ value }) => value))];
    if (values.length > 1)
      return { refused: `has several options ${JSON.stringify(text)}. Give the value: ${values.join(', ')}.` };
    chosen.push(option);
  }
  select.focus({ preventScroll: true });
  for (const option of options)
    if (select.multiple || chosen.includes(option)) option.selected = chosen.includes(option);
  const labels = [...select.selectedOptions].map(({ label }) => label);
  const selectId = pin(select);
  announceChange(select);
  return { id: selectId, labels };
}
