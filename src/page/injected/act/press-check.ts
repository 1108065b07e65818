// Between aiming and clicking, a page can move. Rather than wait for stillness before every click, this checks where
// the press and the release land, and keeps a miss from the page, so that trying again is safe.
import { elementAt, holds } from '../dom/tree.js';
import { boxOf } from '../dom/visibility.js';

const PRESS = ['pointerdown', 'mousedown'];
const CLICK = ['click', 'auxclick', 'dblclick', 'contextmenu'];
const RELEASE = ['pointerup', 'mouseup', ...CLICK];
/** If nobody comes for the verdict, the user gets their mouse back. */
const EXPIRY_MS = 3000;
/** These may answer the press itself, with a list that covers them or by closing their own. */
const ACTS_ON_PRESS = '[aria-haspopup], [role=combobox], [role=option], [role^=menuitem], select';

/**
 * `unseen`: no mouse event reached this frame. `missed`: the page was kept from a click that would have gone astray.
 * After a press that hit: `slipped` if the target moved from under the mouse, `pressed` if it was covered or replaced.
 */
export type Verdict = 'hit' | 'missed' | 'unseen' | 'slipped' | 'pressed';

let guard: { surface: Element | 'any' | 'none'; verdict: Verdict; released: boolean; until: number } | undefined;

function isOnSurface(surface: Element, event: MouseEvent): boolean {
  // The event's path stops short of a closed shadow root.
  return event.composedPath().includes(surface) || holds(surface, elementAt(event.clientX, event.clientY));
}

/** `pressed` holds until a click event says otherwise. */
function verdictOnRelease(surface: Element, event: MouseEvent): Verdict {
  if (surface.matches(ACTS_ON_PRESS)) return 'hit';
  if (!surface.checkVisibility() || isOnSurface(surface, event)) return 'pressed';
  const { left, right, top, bottom } = boxOf(surface);
  const { clientX: x, clientY: y } = event;
  if (x >= left - 1 && x <= right + 1 && y >= top - 1 && y <= bottom + 1) return 'pressed';
  // A field's blur can show an error and push a button away. The browser's own controls do nothing on a press alone.
  return surface.matches('button, a, input, label') ? 'missed' : 'slipped';
}

function intercept(event: Event): void {
  if (!guard || !event.isTrusted || !(event instanceof MouseEvent) || performance.now() > guard.until) return;
  const { surface, verdict } = guard;
  if (verdict === 'unseen') {
    guard.verdict = typeof surface !== 'string' && isOnSurface(surface, event) ? 'hit' : 'missed';
  } else if (typeof surface !== 'string' && verdict !== 'missed') {
    if (event.type === 'pointerup' && !guard.released) {
      guard.released = true;
      if (event.button === 0) guard.verdict = verdictOnRelease(surface, event);
    } else if (verdict === 'pressed' && CLICK.includes(event.type) && isOnSurface(surface, event)) {
      guard.verdict = 'hit';
    }
  }
  if (guard.verdict !== 'missed') return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Called as the document starts, to be ahead of the page's listeners, and again since `document.open` clears them. */
export function listenForClicks(): void {
  for (const type of [...PRESS, ...RELEASE]) addEventListener(type, intercept, true);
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

/** With `keepMiss`, the guard stays after a miss, to keep the release from the page too. */
export function takeVerdict(keepMiss = false): Verdict {
  const verdict = guard?.verdict ?? 'hit';
  if (!keepMiss || verdict !== 'missed') guard = undefined;
  return verdict;
}
