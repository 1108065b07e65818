import { finderOf } from './changes.js';
import { memo } from './memo.js';
import { elementAt, focusedElement, holds, lineage, sampleScreen } from './tree.js';
import { isRendered, isSeen } from './visibility.js';

const MODAL = 'dialog:modal, [aria-modal=true], [role=alertdialog], [role=dialog]';

/** Of nine points on the screen, a list and a toast over the dialog may take this many. */
const MAX_POPUP_SAMPLES = 2;
const EDGES = [0.1, 0.9];

const FLOATING =
  'dialog, [aria-modal], [role=dialog], [role=alertdialog], [role=alert], [role=status], [role=listbox], [role=menu]';

/** Dialogs, menus and notices, whether or not they are showing. */
export const floatingElements = finderOf(FLOATING);

function fillsScreen(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width >= innerWidth * 0.95 && height >= innerHeight * 0.95 && getComputedStyle(element).position === 'fixed';
}

const isLifted = (element: Element): boolean => /fixed|absolute/.test(getComputedStyle(element).position);

/** Many a cookie bar calls itself modal and leaves the page usable. A real one has a backdrop. */
function blocksPage(dialog: Element): boolean {
  if (dialog.matches(':modal') || getComputedStyle(document.body).pointerEvents === 'none') return true;
  // An app's fixed shell fills the screen too, but it has text of its own.
  const isBackdrop = (element: Element): boolean =>
    fillsScreen(element) && ['', dialog.textContent.trim()].includes(element.textContent.trim());
  const open = sampleScreen([0.02, 0.5, 0.98])
    .map(lineage)
    .filter((chain) => !chain.some((each) => each === dialog || isBackdrop(each)));
  return open.length <= MAX_POPUP_SAMPLES && open.every((chain) => chain.some(isLifted));
}

/** Whether a point of its visible part is its own, and not something's above it. The middle, unless told. */
export function isOnTop(element: Element, across = 0.5, down = 0.5): boolean {
  const box = element.getBoundingClientRect();
  const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
  const x = left + (Math.min(box.right, innerWidth) - left) * across;
  const y = top + (Math.min(box.bottom, innerHeight) - top) * down;
  return holds(element, elementAt(x, y));
}

let lastModal: Element | undefined;

const findModal = memo((): Element | undefined => {
  const candidates = [...lineage(focusedElement()), ...floatingElements()];
  const dialogs = candidates.filter((element) => element.matches(MODAL) && isRendered(element));
  const showsInPart = (dialog: Element): boolean => EDGES.some((x) => EDGES.some((y) => isOnTop(dialog, x, y)));
  // A menu of the dialog may bring a clear backdrop of its own, which hides all of the dialog from the mouse.
  const isStillOpen = (dialog: Element): boolean => dialog === lastModal && isSeen(dialog);
  // A second modal would cover the first with its backdrop. What leaves it in reach, such as a calendar, is its popup.
  const isStillInFront = (dialog: Element): boolean =>
    dialog === lastModal && showsInPart(dialog) && !dialogs.some((other) => other !== dialog && holds(dialog, other));
  lastModal = [isStillInFront, (dialog: Element) => isOnTop(dialog), showsInPart, isStillOpen].reduce<
    Element | undefined
  >((found, isInFront) => found ?? dialogs.findLast((dialog) => isInFront(dialog) && blocksPage(dialog)), undefined);
  return lastModal;
});

/** The dialog that keeps the rest of the page out of reach. */
export function openModal(): Element | undefined {
  return findModal(undefined);
}
