// Guesses at what a library draws in the place of a control that it hides.
import { NATIVE_CONTROLS } from '../dom/roles.js';
import { childrenOf, lineage } from '../dom/tree.js';
import { isRendered, oneLine } from '../dom/visibility.js';
import { segmentsAt } from './split-fields.js';

/** A switch or a checkbox with its caption is no taller than this. */
const TOGGLE_HEIGHT = 60;
const DROPDOWN = '[role=combobox], [aria-haspopup]';

/** Select2, Tom Select and Slim Select hide the select and draw a dropdown right after it; Choices draws one around it. */
export function dropdownDrawnFor(select: HTMLSelectElement): Element | undefined {
  const drawn = select.clientWidth <= 1 ? select.nextElementSibling : null;
  const dropdown = drawn?.closest(DROPDOWN) ?? drawn?.querySelector(DROPDOWN);
  return dropdown && isRendered(dropdown) ? dropdown : undefined;
}

export function drawnInPlaceOf(control: Element): Element | undefined {
  const parent = control.parentElement;
  if (!parent || !isRendered(parent)) return undefined;
  if (control instanceof HTMLSelectElement) return dropdownDrawnFor(control);
  // MUI's date fields.
  if (segmentsAt(control).length > 0) return parent;
  // Element Plus's switch is an input of no size, in a wrapper that takes the click.
  const isAlone = parent.querySelectorAll(NATIVE_CONTROLS).length === 1 && parent.clientHeight <= TOGGLE_HEIGHT;
  const drawn = [parent, ...childrenOf(parent)].find(
    (it) => isRendered(it) && getComputedStyle(it).cursor === 'pointer',
  );
  return control.matches('[type=checkbox], [type=radio]') && isAlone ? drawn : undefined;
}

const TOGGLE_CLASS = /toggle|switch|check|tick/i;
const ON_CLASS = /(?:^|[-_])(?:active|on|checked|selected|enabled)$/i;

/** For a hand-made switch that declares no state: the class that suggests that it is on, or '' for off. */
export function classOfState(element: Element): string | undefined {
  const classes = [...element.classList];
  return classes.some((name) => TOGGLE_CLASS.test(name))
    ? (classes.find((name) => ON_CLASS.test(name) && !/(un|not?)[-_]/.test(name)) ?? '')
    : undefined;
}

/** In a tree, a click on the row chooses it, and the arrow before its text opens it. */
export function branchOpener(option: Element): Element {
  if (option.role !== 'treeitem') return option;
  const isArrow = (part: Element): boolean => !part.textContent.trim() && !part.closest('label') && isRendered(part);
  return [...option.querySelectorAll('button, svg, i')].find(isArrow) ?? option;
}

/** The labels in a dropdown's box that each end in something to remove them with. */
export function tagsIn(box: Element, rows: Element[]): string[] {
  const hasWords = (element: Element): boolean => /[\p{L}\p{N}]/u.test(element.textContent);
  return [...box.querySelectorAll('button, [role=button], svg, a, i')].flatMap((remover) => {
    const tag = lineage(remover).slice(1, 4).find(hasWords);
    const isTag =
      tag &&
      !hasWords(remover) &&
      !tag.closest('label, button, [aria-haspopup]:not(:has(input))') &&
      !tag.querySelector('input, [role=combobox]') &&
      tag.parentElement?.parentElement?.querySelector('input');
    return isTag && !rows.some((row) => row.contains(tag)) && isRendered(tag) ? oneLine(tag.textContent) : [];
  });
}
