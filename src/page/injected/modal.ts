import { untilChanged } from './changes.js';
import { memo } from './memo.js';
import { elementAt, focusedElement, holds, lineage, sampleScreen } from './tree.js';
import { isRendered } from './visibility.js';

const MODAL = 'dialog:modal, [aria-modal=true], [role=alertdialog], [role=dialog]';

const FLOATING =
  'dialog, [aria-modal], [role=dialog], [role=alertdialog], [role=alert], [role=status], [role=listbox], [role=menu]';

/** Dialogs, menus and notices, whether or not they are showing. */
export const floatingElements = untilChanged((): Element[] => [...document.querySelectorAll(FLOATING)]);

function fillsScreen(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width >= innerWidth * 0.95 && height >= innerHeight * 0.95 && getComputedStyle(element).position === 'fixed';
}

/** Many a cookie bar calls itself modal and leaves the page usable. A real one has a backdrop. */
function blocksPage(dialog: Element): boolean {
  if (dialog.matches(':modal') || getComputedStyle(document.body).pointerEvents === 'none') return true;
  // An app's fixed shell fills the screen too, but it has text of its own.
  const isBackdrop = (element: Element): boolean =>
    fillsScreen(element) && ['', dialog.textContent.trim()].includes(element.textContent.trim());
  return sampleScreen([0.02, 0.5, 0.98]).every((hit) =>
    lineage(hit).some((each) => each === dialog || isBackdrop(each)),
  );
}

/** Whether the middle of its visible part is its own, and not something's above it. */
export function isOnTop(element: Element): boolean {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const x = (Math.max(left, 0) + Math.min(right, innerWidth)) / 2;
  const y = (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2;
  return holds(element, elementAt(x, y));
}

const findModal = memo((): Element | undefined => {
  const candidates = [...lineage(focusedElement()), ...floatingElements()];
  const dialogs = candidates.filter((element) => element.matches(MODAL) && isRendered(element));
  return dialogs.findLast((dialog) => isOnTop(dialog) && blocksPage(dialog));
});

/** The dialog that keeps the rest of the page out of reach. */
export function openModal(): Element | undefined {
  return findModal(undefined);
}
