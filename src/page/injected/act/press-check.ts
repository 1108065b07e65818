// Between aiming and clicking, a page can move. Rather than wait for stillness before every click, this checks where
// the press lands, and keeps a miss from the page, so that trying again is safe.
import { elementAt, holds } from '../dom/tree.js';
import { boxOf } from '../dom/visibility.js';

const PRESS = ['pointerdown', 'mousedown'];
const RELEASE = ['pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];
/** If nobody comes for the verdict, the user gets their mouse back. */
const EXPIRY_MS = 3000;

/** `unseen`: no mouse event reached this frame. */
export type Verdict = 'hit' | 'missed' | 'unseen';

let guard: { surface: Element | 'any' | 'none'; verdict: Verdict; released: boolean; until: number } | undefined;
let dropped = false;

/** A field's blur can show an error and push the button away between press and release. */
function hasSlippedAway(surface: Element, { clientX: x, clientY: y }: MouseEvent): boolean {
  if (
    !surface.matches('button, a, input, label') ||
    surface.hasAttribute('aria-haspopup') ||
    !surface.checkVisibility()
  )
    return false;
  const { left, right, top, bottom } = boxOf(surface);
  return x < left - 1 || x > right + 1 || y < top - 1 || y > bottom + 1;
}

function intercept(event: Event): void {
  if (!guard || !event.isTrusted || !(event instanceof MouseEvent) || performance.now() > guard.until) return;
  const { surface } = guard;
  if (guard.verdict === 'unseen') {
    const isOn = typeof surface === 'string' ? surface === 'any' : isOnSurface(surface, event);
    guard.verdict = isOn ? 'hit' : 'missed';
  } else if (event.type === 'pointerup' && !guard.released) {
    guard.released = true;
    if (typeof surface !== 'string' && hasSlippedAway(surface, event)) guard.verdict = 'missed';
  }
  if (guard.verdict !== 'missed') return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

function isOnSurface(surface: Element, event: MouseEvent): boolean {
  // The event's path stops short of a closed shadow root.
  return event.composedPath().includes(surface) || holds(surface, elementAt(event.clientX, event.clientY));
}

function noteDrop(): void {
  dropped = true;
}

/** Called as the document starts, to be ahead of the page's listeners, and again since `document.open` clears them. */
export function listenForClicks(): void {
  for (const type of [...PRESS, ...RELEASE]) addEventListener(type, intercept, true);
  addEventListener('drop', noteDrop, true);
}

export function guardClick(surface: Element | 'any' | 'none'): void {
  listenForClicks();
  guard = {
    surface,
    verdict: surface === 'any' ? 'hit' : 'unseen',
    released: false,
    until: performance.now() + EXPIRY_MS,
  };
}

export function takeVerdict(): Verdict {
  const verdict = guard?.verdict ?? 'hit';
  guard = undefined;
  return verdict;
}

export function takeDropped(): boolean {
  const result = dropped;
  dropped = false;
  return result;
}
