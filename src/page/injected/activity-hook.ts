// Runs in the page's own world, the only place from which its timers can be seen. It tells the work that an action
// caused from the work that the page does anyway, and reports what of the former is unfinished.
import { reportCopying } from './hook/copying.js';
import { watchForPerson } from './hook/driven.js';
import { standInForFilePickers } from './hook/file-pickers.js';
import { reportFileChoosers, reportNamedWindows, reportReadingOfDrops } from './hook/outputs.js';
import { mindPrompts } from './hook/prompts.js';
import { awaitReplies } from './hook/replies.js';
import { type Callback, SHORT_MS, type StartWork, startTimer, type Work, wrap } from './hook/tools.js';
import { ACTIVITY_REPORT, ACTIVITY_REQUEST, type ActivityReport, type ActivityRequest } from './protocol.js';

/** Work that comes round this often in one action is a loop, and loops do not finish. */
const LOOP_ROUNDS = 3;

function install(): void {
  const requestFrame = requestAnimationFrame.bind(window);
  const late = document.readyState !== 'loading' && location.href !== 'about:blank';
  const pending = new Map<Work, string>();
  const rounds = new Map<string, number>();
  let watching = true;
  let inBackground = false;
  let messaged = false;

  const report = (): void => {
    const detail = JSON.stringify({ pending: [...new Set(pending.values())], late, messaged } satisfies ActivityReport);
    dispatchEvent(new CustomEvent(ACTIVITY_REPORT, { detail }));
  };

  /** Lasts for the current task and its promise callbacks. */
  const enterBackground = (): void => {
    if (!watching || inBackground) return;
    inBackground = true;
    const leave = (): void => {
      inBackground = false;
    };
    if ('scheduler' in window) void scheduler.postTask(leave, { priority: 'user-blocking' });
    else startTimer(leave);
  };

  const start: StartWork = (label, loopKey) => {
    const caused = label && watching && !inBackground;
    const key = caused ? loopKey?.() : undefined;
    const work: Work = {
      resume() {
        if (!pending.has(work)) return enterBackground();
        inBackground = false;
        if (key) rounds.set(key, (rounds.get(key) ?? 0) + 1);
        work.drop();
      },
      drop() {
        if (pending.delete(work) && pending.size === 0) report();
      },
    };
    if (caused && !(key && (rounds.get(key) ?? 0) >= LOOP_ROUNDS)) pending.set(work, label);
    return work;
  };

  let running: { callback: unknown; delay: number } | undefined;
  const trackScheduler = (
    set: 'setTimeout' | 'requestAnimationFrame',
    clear: 'clearTimeout' | 'cancelAnimationFrame',
    begin: (callback: Callback, delay: number) => Work,
  ): void => {
    const scheduled = new Map<unknown, Work>();
    wrap(window, set, (call, [callback, ...rest]) => {
      if (typeof callback !== 'function') return call(callback, ...rest);
      const delay = Number(rest[0]) || 0;
      const work = begin(callback as Callback, delay);
      const id = call(
        (...args: unknown[]) => {
          scheduled.delete(id);
          work.resume();
          running = { callback, delay };
          try {
            return callback.apply(window, args);
          } finally {
            running = undefined;
          }
        },
        ...rest,
      );
      scheduled.set(id, work);
      return id;
    });
    const cancel = (call: Callback, [id]: unknown[]): unknown => {
      scheduled.get(id)?.drop();
      scheduled.delete(id);
      return call(id);
    };
    wrap(window, clear, cancel);
    // The two share their ids, and pages mix them up.
    if (clear === 'clearTimeout') wrap(window, 'clearInterval', cancel);
  };

  trackScheduler('setTimeout', 'clearTimeout', (callback, delay) => {
    const repeats = running?.callback === callback && running.delay === delay;
    return start(delay <= SHORT_MS && !repeats && 'a timer', () => `${delay} ${callback}`);
  });

  let animatingSince: number | undefined;
  trackScheduler('requestAnimationFrame', 'cancelAnimationFrame', (callback) => {
    if (running?.callback !== callback || inBackground) return start('an animation', () => `${callback}`);
    animatingSince ??= performance.now();
    return start(performance.now() - animatingSince < SHORT_MS && 'an animation');
  });

  wrap(window, 'setInterval', (call, [callback, ...rest]) => {
    if (typeof callback !== 'function') return call(callback, ...rest);
    const tick = (...args: unknown[]): unknown => {
      enterBackground();
      return callback.apply(window, args);
    };
    return call(tick, ...rest);
  });

  // An observer first reports after the next frame, as a scroll does, and lazy content loads from there.
  let drawing: Work | undefined;
  const awaitFrame = (call: Callback, args: unknown[]): unknown => {
    if (!drawing || !pending.has(drawing)) {
      const work = start('the next frame');
      drawing = work;
      if (pending.has(work)) {
        requestFrame(() => startTimer(work.drop));
        startTimer(work.drop, SHORT_MS);
      }
    }
    return call(...args);
  };
  for (const { prototype } of [IntersectionObserver, ResizeObserver]) wrap(prototype, 'observe', awaitFrame);
  for (const owner of [window, Element.prototype]) {
    for (const name of ['scroll', 'scrollTo', 'scrollBy', 'scrollIntoView', 'scrollTop', 'scrollLeft'])
      wrap(owner, name, awaitFrame);
  }

  const startRequest = (url: unknown): Work => {
    const label = `the request for ${String(url).split('?')[0]?.slice(0, 100)}`;
    return start(label, () => String(url));
  };

  wrap(window, 'fetch', (call, args) => {
    const [input, init] = args as Parameters<typeof fetch>;
    const work = init?.keepalive ? start(false) : startRequest(input instanceof Request ? input.url : input);
    return (call(...args) as Promise<Response>).finally(work.resume);
  });

  for (const method of ['json', 'text', 'blob', 'arrayBuffer', 'formData'] as const) {
    wrap(Response.prototype, method, (call, args) => {
      const work = start('a response');
      return (call(...args) as Promise<unknown>).finally(work.resume);
    });
  }

  // A body that is read piece by piece may be a stream, so it gets a short while and no more.
  const readingSince = new WeakMap<object, number>();
  wrap(ReadableStreamDefaultReader.prototype, 'read', (call, args, reader: object) => {
    if (!readingSince.has(reader)) readingSince.set(reader, performance.now());
    const left = (readingSince.get(reader) ?? 0) + SHORT_MS - performance.now();
    const work = start(left > 0 && 'a response');
    if (left > 0) startTimer(work.drop, left);
    return (call(...args) as Promise<unknown>).finally(work.resume);
  });

  const addresses = new WeakMap<XMLHttpRequest, unknown>();
  wrap(XMLHttpRequest.prototype, 'open', (call, args, request: XMLHttpRequest) => {
    addresses.set(request, args[1]);
    return call(...args);
  });
  wrap(XMLHttpRequest.prototype, 'send', (call, args, request: XMLHttpRequest) => {
    const result = call(...args);
    if (request.readyState === XMLHttpRequest.DONE) return result;
    const work = startRequest(addresses.get(request));
    const resumeWhenDone = (): void => {
      if (request.readyState !== XMLHttpRequest.DONE) return;
      request.removeEventListener('readystatechange', resumeWhenDone, true);
      work.resume();
    };
    request.addEventListener('readystatechange', resumeWhenDone, true);
    return result;
  });

  awaitReplies(
    start,
    (work) => pending.has(work as Work),
    () => (messaged = true),
  );

  for (const type of ['pointerdown', 'pointerup', 'pointermove', 'keydown', 'keyup', 'beforeinput']) {
    const leaveBackground = (event: Event): void => {
      if (event.isTrusted) inBackground = false;
    };
    addEventListener(type, leaveBackground, { capture: true, passive: true });
  }

  addEventListener(ACTIVITY_REQUEST, (event) => {
    const request = (event as CustomEvent<ActivityRequest>).detail;
    if (request === 'ask') return report();
    watching = request === 'begin';
    inBackground = false;
    animatingSince = undefined;
    pending.clear();
    rounds.clear();
    messaged = false;
  });

  watchForPerson();
  mindPrompts(start);
  standInForFilePickers();
  reportCopying(start);
  reportFileChoosers();
  reportNamedWindows();
  reportReadingOfDrops();
}

// A tab that is attached a second time already has the hook, and it answers.
let installed = false;
const noteAnswer = (): void => {
  installed = true;
};
addEventListener(ACTIVITY_REPORT, noteAnswer);
dispatchEvent(new CustomEvent(ACTIVITY_REQUEST, { detail: 'ask' }));
removeEventListener(ACTIVITY_REPORT, noteAnswer);
if (!installed) install();
