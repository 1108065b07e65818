// What the parts of the activity hook share. All of it runs in the page's own world.
import { NOTICE_MARK, type Notice } from '../protocol.js';

export const SHORT_MS = 500;

export type Callback = (...args: unknown[]) => unknown;

/** One piece of work. `resume` is called where the page's code goes on from it. */
export interface Work {
  resume(): void;
  drop(): void;
}

/** Work with no label is never waited for. Work with the same `loopKey` is waited for only a few times. */
export type StartWork = (label: string | false, loopKey?: () => string) => Work;

export const startTimer: typeof window.setTimeout = setTimeout.bind(window);
// biome-ignore lint/suspicious/noConsole: it is the channel for notices.
const log = console.debug.bind(console);
const { stringify } = JSON;

/** The console reaches every driver, from any frame, and even as the document goes away. */
export function notify(notice: Notice): void {
  log(NOTICE_MARK + stringify(notice));
}

/** Puts `around` in place of a method or a setter, if this browser has it. A proxy keeps its name and native look. */
export function wrap(
  owner: object | undefined,
  name: string,
  around: (call: Callback, args: unknown[], self: never) => unknown,
): void {
  const property = owner && Object.getOwnPropertyDescriptor(owner, name);
  const slot = property?.set ? 'set' : 'value';
  if (!property?.[slot]) return;
  const proxy = new Proxy(property[slot] as Callback, {
    apply: (native, self, args) => around((...given) => Reflect.apply(native, self, given), args, self as never),
  });
  Object.defineProperty(owner, name, { ...property, [slot]: proxy });
}

/** For classes that only some browsers, or only secure pages, have. */
export function prototypeOf(className: string): object | undefined {
  return Reflect.get(window, className)?.prototype;
}
