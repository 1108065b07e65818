// Inputs that a library hides, and draws something else for. Such an input is still the way to work the widget.
import { labelsOf } from '../dom/names.js';
import { isLabelOperated } from '../dom/roles.js';
import { isRendered } from '../dom/visibility.js';
import { catcherSurface } from './editors.js';

/** MUI's slider thumb and Element Plus's switch hold such an input, and Mantine's multi-select opens its list from one. */
const DRAWN_FOR = 'input:is([type=range], [role=switch], [role=combobox], [aria-haspopup])';
const FEWEST_CODE_BOXES = 4;

/** Radix keeps a copy of its control for the form, which nobody can reach. */
export const isFormCopy = (element: Element): boolean =>
  element.matches('input[aria-hidden=true][tabindex="-1"], select[aria-hidden=true][tabindex="-1"]');

/** A box of one pixel, in which a library keeps an input for the keyboard and for screen readers. */
export function isPinhole(wrapper: Element | null): boolean {
  const box = wrapper?.getBoundingClientRect();
  return box !== undefined && box.width <= 1 && box.height <= 1 && box.width + box.height > 0;
}

/** One input that takes the keys for a row of drawn boxes. A trap for bots is clear too, but out of a person's way. */
function isCodeInput(input: Element): boolean {
  if (!(input instanceof HTMLInputElement) || input.tabIndex < 0 || !/^(text|tel|number|password)$/.test(input.type))
    return false;
  if (input.getAttribute('autocomplete') === 'one-time-code') return true;
  const { position, pointerEvents, zIndex } = getComputedStyle(input);
  const row = input.parentElement;
  if (!row || position !== 'absolute' || pointerEvents === 'none' || Number(zIndex) < 0) return false;
  const isCovered = Math.abs(input.offsetWidth - row.offsetWidth) + Math.abs(input.offsetHeight - row.offsetHeight) < 8;
  return isCovered && row.querySelectorAll(':not(input, label)').length >= FEWEST_CODE_BOXES;
}

/** PrimeVue makes the caption of a dropdown clear while nothing is chosen, and the caption has the role. */
const isBlankCaption = (element: Element): boolean =>
  element.role === 'combobox' &&
  element.parentElement !== null &&
  getComputedStyle(element.parentElement).cursor === 'pointer';

/** Whether a control that is clear, clipped or of no size is drawn by the box around it. */
export function isDrawnByOthers(element: Element): boolean {
  if (element.localName === 'textarea' || 'editContext' in element) {
    if (catcherSurface(element)) return true;
  }
  if (!element.matches(DRAWN_FOR) && !isCodeInput(element) && !isBlankCaption(element)) return false;
  if (isLabelOperated(element) && labelsOf(element).some(isRendered)) return false;
  const parent = element.parentElement;
  const drawn = isPinhole(parent) ? parent?.parentElement : parent;
  const { right, width } = drawn?.getBoundingClientRect() ?? { right: 0, width: 0 };
  return right > 0 && width > 1 && element.checkVisibility({ visibilityProperty: true });
}

/** MUI's date and time fields keep their sections clear until they have the focus. */
export const holdsClearSections = (element: Element): boolean =>
  element.matches('[role=group] > *') && element.querySelector('[role=spinbutton][contenteditable=true]') !== null;

/** The line numbers and minimaps of CodeMirror, Monaco and Ace. */
export const isEditorChrome = (element: Element): boolean =>
  element.ariaHidden === 'true' &&
  element.matches('.cm-gutters, .CodeMirror-gutters, .ace_gutter, .monaco-editor :is(.margin, .minimap, canvas)');
