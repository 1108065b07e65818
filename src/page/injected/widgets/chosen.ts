// What a dropdown that is no input shows as chosen. Its text also holds prompts and the buttons of its tags.
import { spokenText } from '../dom/names.js';

/** Select2, Choices and Radix. */
export const PROMPT = '[class*=placeholder], [data-placeholder]:not([data-placeholder=false])';

export function promptIn(combobox: Element): string {
  const text = spokenText(combobox);
  const prompts = [
    ...(combobox.matches('button[data-placeholder]') ? [combobox] : []),
    ...combobox.querySelectorAll(PROMPT),
  ];
  return prompts.some((prompt) => prompt.checkVisibility() && spokenText(prompt) === text) ? text : '';
}

/** Choices keeps its select inside, and Select2 just before. */
export function chosenIn(combobox: Element): string | undefined {
  const before = combobox.closest('.select2')?.previousElementSibling;
  const select = combobox.querySelector('select') ?? (before instanceof HTMLSelectElement ? before : undefined);
  return select?.multiple ? [...select.selectedOptions].map(({ label }) => label).join(', ') : undefined;
}
