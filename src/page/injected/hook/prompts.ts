// The browser's own prompts cannot be seen or answered through its protocol, and several swallow all input while open.
// Those are kept shut, or closed before the next action. All are reported.
import { ACTIVITY_REQUEST, type ActivityRequest, isAppLink, type Permission } from '../protocol.js';
import { isDriven } from './driven.js';
import { type Callback, notify, prototypeOf, SHORT_MS, type StartWork, startTimer, wrap } from './tools.js';

const ASKING: [owner: () => object | undefined, method: string, Permission][] = [
  [() => Reflect.get(window, 'Notification'), 'requestPermission', 'notifications'],
  [() => prototypeOf('MediaDevices'), 'getUserMedia', 'camera'],
  [() => prototypeOf('MediaDevices'), 'getDisplayMedia', 'screen'],
  [() => prototypeOf('Clipboard'), 'read', 'clipboard'],
  [() => prototypeOf('Clipboard'), 'readText', 'clipboard'],
  [() => prototypeOf('USB'), 'requestDevice', 'device'],
  [() => prototypeOf('HID'), 'requestDevice', 'device'],
  [() => prototypeOf('Bluetooth'), 'requestDevice', 'device'],
  [() => prototypeOf('Serial'), 'requestPort', 'device'],
  [() => prototypeOf('Navigator'), 'share', 'share'],
  [() => prototypeOf('PaymentRequest'), 'show', 'payment'],
];

/** Each closes one prompt, and resolves when the browser has done so. */
export const dismissals: Set<() => Promise<unknown>> = new Set();

/** Whether this address is kept from the browser, which would ask about opening another application. */
function holdsBack(address: unknown): boolean {
  const url = URL.parse(String(address), document.baseURI)?.href ?? '';
  if (!isAppLink(url) || !isDriven()) return false;
  notify({ kind: 'app', url });
  return true;
}

function holdBackAppLinks(): void {
  const judgeClick = (event: Event): void => {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    if (link && !event.defaultPrevented && holdsBack(link.href)) event.preventDefault();
  };
  // Added as the click sets out, so that it comes after the page's own listeners.
  addEventListener('click', () => addEventListener('click', judgeClick, { once: true }), true);
  window.navigation?.addEventListener('navigate', (event) => {
    if (event.cancelable && holdsBack(event.destination.url)) event.preventDefault();
  });
  wrap(window, 'open', (call, args) => (holdsBack(args[0] ?? '') ? null : call(...args)));
  wrap(HTMLIFrameElement.prototype, 'src', (call, [url]) => holdsBack(url) || call(url));
}

/** Starts to wait for the browser's answer, and gives the function that takes it. */
function ask(start: StartWork, what: Permission): (isRefused: boolean) => void {
  // What a page asks for as it loads is not worth waiting for.
  const work = start(navigator.userActivation.isActive && "the browser's answer");
  let isOpen = true;
  startTimer(() => {
    if (isOpen && isDriven()) notify({ kind: 'asking', what });
    work.drop();
  }, SHORT_MS);
  return (isRefused) => {
    if (isOpen && isRefused && isDriven()) notify({ kind: 'refused', what });
    isOpen = false;
    work.resume();
  };
}

function follow(answer: Promise<unknown>, answered: (isRefused: boolean) => void): Promise<unknown> {
  return answer.then(
    (value) => {
      answered(value === 'denied' || value === 'default');
      return value;
    },
    (error) => {
      answered(error?.name !== 'AbortError');
      throw error;
    },
  );
}

function reportPermissions(start: StartWork): void {
  for (const [owner, method, what] of ASKING)
    wrap(owner(), method, (call, args) => follow(call(...args) as Promise<unknown>, ask(start, what)));
  for (const method of ['getCurrentPosition', 'watchPosition']) {
    wrap(prototypeOf('Geolocation'), method, (call, [onPosition, onError, ...rest]) => {
      if (typeof onPosition !== 'function') return call(onPosition, onError, ...rest);
      const answered = ask(start, 'location');
      const relay = (isRefused: boolean, callback: unknown) => (value: unknown) => {
        answered(isRefused);
        (callback as Callback | undefined)?.(value);
      };
      return call(relay(false, onPosition), relay(true, onError), ...rest);
    });
  }
}

/** A passkey prompt stays open for a person to answer, until the next action needs the page. */
function makePasskeysDismissable(start: StartWork): void {
  for (const method of ['get', 'create']) {
    wrap(prototypeOf('CredentialsContainer'), method, (call, args) => {
      const options = args[0] as CredentialRequestOptions | undefined;
      // A conditional request only adds suggestions to a field.
      if (!options?.publicKey || options.mediation === 'conditional') return call(...args);
      const controller = new AbortController();
      const signal = AbortSignal.any([controller.signal, options.signal ?? []].flat());
      const answer = call({ ...options, signal }) as Promise<unknown>;
      const dismiss = (): Promise<unknown> => {
        controller.abort(new DOMException('The prompt was dismissed.', 'NotAllowedError'));
        return answer;
      };
      dismissals.add(dismiss);
      return follow(answer, ask(start, 'passkey')).finally(() => dismissals.delete(dismiss));
    });
  }
}

export function mindPrompts(start: StartWork): void {
  holdBackAppLinks();
  reportPermissions(start);
  makePasskeysDismissable(start);
  wrap(window, 'print', (call) => {
    if (!isDriven()) return call();
    notify({ kind: 'print' });
    // Pages wait for these to restore their layout, or to close the window.
    for (const type of ['beforeprint', 'afterprint']) dispatchEvent(new Event(type));
    return undefined;
  });
  addEventListener(ACTIVITY_REQUEST, (event) => {
    if ((event as CustomEvent<ActivityRequest>).detail !== 'begin') return;
    for (const dismiss of dismissals) {
      const { drop } = start('a prompt that is closing');
      dismiss().then(drop, drop);
    }
  });
}
