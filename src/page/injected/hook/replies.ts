// Pages send an action down a socket, or to a worker, and show what comes back. No reply is promised.
import { prototypeOf, SHORT_MS, type StartWork, startTimer, wrap } from './tools.js';

const REPLY_MS = 2000;
const EVERY_CHANGE = { subtree: true, childList: true, attributes: true, characterData: true };

/** `onSent` hears of each message that is waited for. */
export function awaitReplies(start: StartWork, isPending: (work: object) => boolean, onSent: () => void): void {
  /** Channels that once left a message unanswered, as those for analytics do. They get only a short wait. */
  const silent = new WeakSet<EventTarget>();
  let isClick = false;
  for (const type of ['pointerdown', 'keydown', 'beforeinput']) {
    const noteInput = (event: Event): void => {
      isClick = type === 'pointerdown' || (event as KeyboardEvent).key === 'Enter';
    };
    addEventListener(type, noteInput, { capture: true, passive: true });
  }

  const awaitReply = (channel: EventTarget, name: string, patienceMs: number): void => {
    const work = start('a reply', () => name);
    if (!isPending(work)) return;
    onSent();
    const listening = new AbortController();
    const finish = (): void => {
      listening.abort();
      changes.disconnect();
      work.drop();
    };
    // The first message may be a mere receipt. After a click, the reply is the one that changes the page.
    const changes = new MutationObserver(finish);
    const hear = (): void => {
      if (!isPending(work)) return;
      silent.delete(channel);
      start('a reply').resume();
      if (isClick) changes.observe(document, EVERY_CHANGE);
      else finish();
    };
    channel.addEventListener('message', hear, { capture: true, signal: listening.signal });
    const giveUp = (): void => {
      if (isPending(work)) silent.add(channel);
      finish();
    };
    startTimer(giveUp, isClick && !silent.has(channel) ? patienceMs : SHORT_MS);
  };

  wrap(WebSocket.prototype, 'send', (call, args, socket: WebSocket) => {
    awaitReply(socket, socket.url, REPLY_MS);
    return call(...args);
  });
  wrap(prototypeOf('ServiceWorker'), 'postMessage', (call, args) => {
    if (isClick) awaitReply(navigator.serviceWorker, 'service worker', REPLY_MS);
    return call(...args);
  });
  wrap(Worker.prototype, 'postMessage', (call, args, worker: Worker) => {
    if (isClick) awaitReply(worker, 'worker', SHORT_MS);
    return call(...args);
  });
}
