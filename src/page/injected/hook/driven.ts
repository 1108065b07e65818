// Tells whether actions or a person are working the page. A person gets the browser's prompts as usual.
import { ACTIVITY_REQUEST, type ActivityRequest } from '../protocol.js';

const QUESTION = 'praisonai:driven';

let isInAction = false;
let personTookOver = false;

export function watchForPerson(): void {
  addEventListener(ACTIVITY_REQUEST, (event) => {
    const request = (event as CustomEvent<ActivityRequest>).detail;
    if (request === 'ask') return;
    isInAction = request === 'begin';
    personTookOver = false;
  });
  // An action begins in its target's frames before it sends input, so any other input is a person's.
  for (const type of ['pointerdown', 'keydown']) {
    const noteInput = (event: Event): void => {
      personTookOver ||= event.isTrusted && !isInAction;
    };
    addEventListener(type, noteInput, { capture: true, passive: true });
  }
  addEventListener(QUESTION, (event) => isDriven() || event.preventDefault());
}

export function isDriven(): boolean {
  // A hidden frame, such as one made for printing, gets no input to judge by.
  if (isInAction || personTookOver || !frameElement) return !personTookOver;
  return parent.dispatchEvent(new Event(QUESTION, { cancelable: true }));
}
