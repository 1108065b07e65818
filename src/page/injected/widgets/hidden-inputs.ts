// Inputs that a library hides, and draws something else for. Such an input is still the way to work the widget.
import { labelsOf } from '../dom/names.js';
import { isLabelOperated } from '../dom/roles.js';
import { isRendered } from '../dom/visibility.js';
import { catcherSurface } from './editors.js';

/** MUI's slider thumb and Element Plus's switch hold such an input, and Mantine's multi-select opens its list from one. */
const DRAWN_FOR = 'input:is([type=range], [role=switch], [role=combobox], [aria-haspopup])';

/** Radix keeps a copy of its control for the form, which nobody can reach. */
export const isFormCopy = (element: Element): boolean =>
  element.matches('input[aria-hidden=true][tabindex="-1"], select[aria-hidden=true][tabindex="-1"]');

/** Whether a control that is clear, clipped or of no size is drawn by the box around it. */
export function isDrawnByOthers(element: Element): boolean {
  if (element.localName === 'textarea' || 'editContext' in element) {
    if (catcherSurface(element)) return true;
  }
  if (!element.matches(DRAWN_FOR) || (isLabelOperated(element) && labelsOf(element).some(isRendered))) return false;
  const { right, width } = element.parentElement?.getBoundingClientRect() ?? { right: 0, width: 0 };
  return right > 0 && width > 1 && element.checkVisibility({ visibilityProperty: true });
}

/** MUI's date and time fields keep their sections clear until they have the focus. */
export const holdsClearSections = (element: Element): boolean =>
  element.matches('[role=group] > *') && element.querySelector('[role=spinbutton][contenteditable=true]') !== null;

/** The line numbers and minimaps of CodeMirror, Monaco and Ace. */
export const isEditorChrome = (element: Element): boolean =>
  element.ariaHidden === 'true' &&
  element.matches('.cm-gutters, .CodeMirror-gutters, .ace_gutter, .monaco-editor :is(.margin, .minimap, canvas)');
