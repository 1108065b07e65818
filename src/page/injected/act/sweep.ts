// Scrolls through the virtual lists of a page, to make them draw a row that is sought.
import { openModal } from '../dom/modal.js';
import { allElements } from '../dom/tree.js';
import { isPartlyDrawn } from '../dom/virtual.js';
import { isPane } from './scroll.js';
import { nextFrame } from './settle.js';

/** Sticky headers hide a part of each screen. */
const SCREEN_SHARE = 0.8;
/** A list may draw some frames after it was scrolled. */
const MAX_FRAMES = 12;

let sweeps: { pane: Element; home: number; next: number }[] = [];

/** The lists that draw only some of their rows, among an element and those inside it. */
export function virtualListsIn(root: Element): Element[] {
  const scrolls = (element: Element): boolean =>
    element.scrollHeight > element.clientHeight + 1 &&
    element.clientHeight > 0 &&
    (element === document.scrollingElement || isPane(element, 'y', getComputedStyle(element).overflowY));
  const hasRows = (pane: Element): boolean =>
    pane !== document.scrollingElement || pane.querySelector('[aria-rowindex], [aria-posinset], [data-index]') !== null;
  return allElements(root, [root]).filter((each) => scrolls(each) && hasRows(each) && isPartlyDrawn(each));
}

/** Says whether the page has such lists. */
export function beginSweep(): boolean {
  const panes = virtualListsIn(openModal() ?? document.documentElement);
  sweeps = panes.map((pane) => ({ pane, home: pane.scrollTop, next: pane.scrollTop > 0 ? 0 : stepOf(pane) }));
  return sweeps.length > 0;
}

const stepOf = (pane: Element): number => pane.clientHeight * SCREEN_SHARE;

async function moveTo(pane: Element, top: number): Promise<void> {
  const drawn = pane.textContent;
  pane.scrollTo({ top, behavior: 'instant' });
  let frames = 0;
  do await nextFrame();
  while (pane.textContent === drawn && ++frames < MAX_FRAMES);
}

/** Shows the next screen of rows. False when every list has been seen to its end, and is back where it was. */
export async function sweepOn(): Promise<boolean> {
  const [sweep] = sweeps;
  if (!sweep) return false;
  const { pane, next } = sweep;
  if (next - stepOf(pane) < pane.scrollHeight - pane.clientHeight) {
    sweep.next += stepOf(pane);
    await moveTo(pane, next);
    return true;
  }
  sweeps.shift();
  await moveTo(pane, sweep.home);
  return sweepOn();
}

export async function abandonSweep(): Promise<void> {
  const [sweep] = sweeps.splice(0);
  if (sweep) await moveTo(sweep.pane, sweep.home);
}
