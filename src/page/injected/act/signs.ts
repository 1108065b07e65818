// What happened in a frame that no snapshot shows. Without any of it, a result may say that nothing changed.
import { changeCount, finderOf, observedRoots, onChange } from '../dom/changes.js';

/** `input`: the frame got an event from the mouse or the keyboard. `canvas`: it has pixels that cannot be compared. */
export type Sign = 'input' | 'markup' | 'value' | 'scroll' | 'selection' | 'focus' | 'media' | 'canvas';

const SIGNS: Record<string, Sign> = {
  ...{ pointermove: 'input', pointerdown: 'input', keydown: 'input', beforeinput: 'input', wheel: 'input' },
  ...{ input: 'value', beforetoggle: 'markup', fullscreenchange: 'markup', scroll: 'scroll', focusin: 'focus' },
  ...{ play: 'media', pause: 'media', seeking: 'media', volumechange: 'media' },
};

const canvasesIn = finderOf('canvas');
const lastSeen = new Map<Sign, number>();
/** By the wall clock, which all frames share. */
export let beganAt = 0;
let selectionAtBegin = '';
let isKeyboard = false;
let isOwnScroll = false;

function note({ type }: Event): void {
  if (type === 'keydown' || type === 'pointerdown') isKeyboard = type === 'keydown';
  // Every click moves the focus.
  if ((type === 'focusin' && !isKeyboard) || (type === 'scroll' && isOwnScroll)) return;
  lastSeen.set(SIGNS[type] as Sign, Date.now());
}

/** A click puts a caret into any text. That counts only where it can be seen. */
function selectionNow(): string {
  const field = document.activeElement;
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)
    return `${field.selectionStart} ${field.selectionEnd}`;
  const selection = getSelection();
  const isShown = selection && (selection.type === 'Range' || (field as HTMLElement | null)?.isContentEditable);
  return isShown ? `${selection.anchorOffset} ${selection.focusOffset} ${selection.focusNode?.nodeValue}` : '';
}

/** Called as the document starts, and before each action since `document.open` clears listeners. */
export function listenForSigns(): void {
  for (const type of Object.keys(SIGNS)) addEventListener(type, note, { capture: true, passive: true });
}

onChange(() => lastSeen.set('markup', Date.now()));

export function resetSigns(): void {
  listenForSigns();
  changeCount();
  lastSeen.clear();
  beganAt = Date.now();
  selectionAtBegin = selectionNow();
}

/** Bringing a target into view is not an effect of the action. Its scroll event comes with the next frame. */
export function ignoreOwnScroll(): void {
  isOwnScroll = true;
  requestAnimationFrame(() => (isOwnScroll = false));
}

/** The signs since the action began here; or, in a frame where it did not, since this time. */
export function signs(since?: number): Sign[] {
  changeCount();
  const found = [...lastSeen].flatMap(([sign, time]) => (time >= (since ?? beganAt) ? sign : []));
  if (since === undefined && selectionNow() !== selectionAtBegin) found.push('selection');
  if (found.includes('markup')) return found;
  const canvases = observedRoots().flatMap((root) => canvasesIn(root));
  return canvases.some((canvas) => canvas.checkVisibility()) ? [...found, 'canvas'] : found;
}
