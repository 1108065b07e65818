// Things that a page does which leave no trace in its own document.
import { ACTIVITY_REQUEST } from '../protocol.js';
import { type Callback, notify, wrap } from './tools.js';

/** The browser announces a new window, but not a navigation that is sent into one that is open. */
export function reportNamedWindows(): void {
  const aimAt = (name: unknown): void => {
    if (name && name !== window.name && !String(name).startsWith('_')) notify({ kind: 'window' });
  };
  wrap(window, 'open', (call, args) => {
    if (args[0]) aimAt(args[1]);
    return call(...args);
  });
  let last: { event: Event; name: string | null | undefined } | undefined;
  const noteLink = (event: Event): void => {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    if (link?.href) last = { event, name: link.target };
  };
  const noteForm = (event: SubmitEvent): void => {
    last = {
      event,
      name: event.submitter?.getAttribute('formtarget') ?? (event.target as Element).getAttribute('target'),
    };
  };
  addEventListener('click', noteLink, true);
  addEventListener('submit', noteForm, true);
  // Whether the page cancels an event is known only after it has been dispatched.
  addEventListener(ACTIVITY_REQUEST, (request) => {
    if (last && !last.event.defaultPrevented && (request as CustomEvent).detail === 'ask') aimAt(last.name);
    last = undefined;
  });
}

/** A page that accepts a drop may only be keeping the browser from opening the file. */
export function reportReadingOfDrops(): void {
  let dropped: DataTransfer | null = null;
  addEventListener('drop', (event) => (dropped = event.dataTransfer), true);
  for (const name of ['files', 'items']) {
    const property = Object.getOwnPropertyDescriptor(DataTransfer.prototype, name);
    const get = new Proxy(property?.get as () => unknown, {
      apply(native, self): unknown {
        if (self === dropped) notify({ kind: 'dropRead' });
        return Reflect.apply(native, self, []);
      },
    });
    Object.defineProperty(DataTransfer.prototype, name, { ...property, get });
  }
}

/** A driver may hear of a file chooser only after the action has settled. */
export function reportFileChoosers(): void {
  const note = (element: unknown): void => {
    if (element instanceof HTMLInputElement && element.type === 'file' && !element.disabled)
      notify({ kind: 'chooser' });
  };
  addEventListener('click', (event) => note(event.composedPath()[0]), true);
  // The click of an input that is not in the document reaches no listener of ours.
  const noteCall = (call: Callback, args: unknown[], element: unknown): unknown => {
    note(element);
    return call(...args);
  };
  wrap(HTMLElement.prototype, 'click', noteCall);
  wrap(HTMLInputElement.prototype, 'showPicker', noteCall);
}
