// Waits, within one frame, for what an action started.
import { changeCount, observe, observedRoots, onChange } from '../dom/changes.js';
import { ACTIVITY_REPORT, ACTIVITY_REQUEST, type ActivityReport, type ActivityRequest } from '../protocol.js';
import { type Messages, messages, watchMessages } from './messages.js';
import { beganAt, resetSigns, type Sign, signs } from './signs.js';
import { watchForms, whyNotSent } from './validation.js';

// Taken before the activity hook wraps them, for drivers that have no isolated world.
const startTimer = setTimeout.bind(window);
const stopTimer = clearTimeout.bind(window);
const requestFrame = requestAnimationFrame.bind(window);

/** Frames stop in a hidden tab, and in a frame that is off screen. Elsewhere they come, however slowly. */
const STALL_MS = 100;
const SLOW_FRAME_MS = 1000;
/** Idle time never comes on a page that is always busy. */
const BUSY_MS = 300;
/** The load event waits for images, which are not worth more than this. */
const LOAD_GRACE_MS = 500;
const LONGEST_ANIMATION_MS = 1000;
const ANIMATION_ROUNDS = 3;
const COSMETIC = /color|shadow|background|border|outline|fill|stroke|filter|decoration/;

export interface Settled extends ActivityReport {
  loading: boolean;
  /** Whether the DOM changed since `begin`. */
  changed: boolean;
  /** How many links with a `download` attribute were followed since `begin`. */
  downloads: number;
  unsentForm: string | undefined;
  beganAt: number;
  signs: Sign[];
  messages: Messages;
}

let earlierAnimations = new WeakSet<Animation>();
let countAtBegin = -1;
let scrolls = 0;
let awaitedLoad = false;
let downloads = 0;

addEventListener('scroll', () => scrolls++, { capture: true, passive: true });

if ('navigation' in window) {
  navigation.addEventListener('navigate', ({ downloadRequest }) => {
    if (downloadRequest !== null) downloads++;
  });
}

/** Deferred scripts and modules, which are all that many a page has, run after parsing and before this is over. */
function isLoading(): boolean {
  if (document.readyState !== 'interactive') return document.readyState === 'loading';
  const [entry] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return entry?.domContentLoadedEventStart === 0;
}

function within(ms: number, subscribe: (done: () => void) => unknown): Promise<void> {
  return new Promise((resolve) => {
    let unsubscribe: unknown;
    const done = (): void => {
      stopTimer(timer);
      if (typeof unsubscribe === 'function') unsubscribe();
      resolve();
    };
    const timer = startTimer(done, ms);
    unsubscribe = subscribe(done);
  });
}

function event(type: string, ms: number): Promise<void> {
  return within(ms, (done) => {
    addEventListener(type, done, true);
    return () => removeEventListener(type, done, true);
  });
}

/** Resolves once the page's queued tasks, such as a framework's render, have run. */
function idle(): Promise<void> {
  return within(BUSY_MS, (done) =>
    'scheduler' in window ? scheduler.postTask(done, { priority: 'background' }) : startTimer(done),
  );
}

/** Resolves after the next frame and its observers. */
export async function nextFrame(): Promise<void> {
  await within(window === top && !document.hidden ? SLOW_FRAME_MS : STALL_MS, requestFrame);
  await idle();
}

/** Resolves when it is worth looking again. Styles and properties change with no event, hence the limit. */
export async function nextChange(): Promise<void> {
  observe(document);
  await within(STALL_MS, onChange);
  await nextFrame();
}

function tell(request: ActivityRequest): ActivityReport {
  let report: ActivityReport = { pending: [], late: true };
  const take = (answer: Event): void => {
    report = JSON.parse((answer as CustomEvent<string>).detail);
  };
  addEventListener(ACTIVITY_REPORT, take);
  dispatchEvent(new CustomEvent(ACTIVITY_REQUEST, { detail: request }));
  removeEventListener(ACTIVITY_REPORT, take);
  return report;
}

const allAnimations = (): Animation[] => observedRoots().flatMap((root) => root.getAnimations());

function matters(animation: Animation): boolean {
  const { effect } = animation;
  if (earlierAnimations.has(animation) || animation.playState !== 'running' || !(effect instanceof KeyframeEffect))
    return false;
  if (!(Number(effect.getComputedTiming().endTime) <= LONGEST_ANIMATION_MS)) return false;
  if (animation instanceof CSSTransition && COSMETIC.test(animation.transitionProperty)) return false;
  // Ripples and spinners hold nothing to read. A backdrop holds nothing either, but what follows waits for it.
  const { target } = effect;
  return (
    !effect.pseudoElement &&
    target !== null &&
    (target.textContent.trim() !== '' ||
      target.clientHeight >= innerHeight / 2 ||
      target.querySelector('input, slot') !== null)
  );
}

/** Whether work that the action caused is unfinished. */
export const isBusy = (): boolean => tell('ask').pending.length > 0;

/** Between two keys: lets the page's immediate timers and renders run. */
export async function breathe(capMs: number): Promise<void> {
  if (tell('ask').pending.length > 0) await event(ACTIVITY_REPORT, capMs);
  await idle();
}

/** Resolves once a prompt that the last action left open has closed. */
export async function begin(): Promise<void> {
  observe(document);
  countAtBegin = changeCount();
  earlierAnimations = new WeakSet(allAnimations());
  awaitedLoad = true;
  downloads = 0;
  watchForms();
  resetSigns();
  watchMessages(true);
  tell('begin');
  if (tell('ask').pending.length === 0) return;
  await event(ACTIVITY_REPORT, SLOW_FRAME_MS);
  await nextFrame();
}

export function end(): void {
  watchMessages(false);
  tell('end');
}

/** `drawn` waits for a frame even if the DOM has not changed, for what follows a scroll or a resize. */
export async function settle(capMs: number, drawn: boolean): Promise<Settled> {
  observe(document);
  const deadline = performance.now() + capMs;
  const left = (): number => deadline - performance.now();
  if (isLoading()) await event('DOMContentLoaded', left());
  if (document.readyState === 'interactive' && !awaitedLoad) {
    awaitedLoad = true;
    await within(Math.min(LOAD_GRACE_MS, left()), (done) => addEventListener('load', done, { once: true }));
  }
  const scrollDeadline = performance.now() + LONGEST_ANIMATION_MS;
  let drawnAt = drawn ? -1 : Math.max(countAtBegin, 0);
  let animationRounds = 0;
  while (left() > 0) {
    if (tell('ask').pending.length > 0) await event(ACTIVITY_REPORT, left());
    await idle();
    if (tell('ask').pending.length > 0) continue;
    const scrollsBefore = scrolls;
    if (changeCount() !== drawnAt) await nextFrame();
    const isScrolling = scrolls > scrollsBefore && performance.now() < scrollDeadline;
    drawnAt = isScrolling ? -1 : changeCount();
    const animations = animationRounds < ANIMATION_ROUNDS ? allAnimations().filter(matters) : [];
    if (animations.length > 0) {
      animationRounds++;
      const finished = Promise.allSettled(animations.map((animation) => animation.finished));
      await within(Math.min(left(), LONGEST_ANIMATION_MS + STALL_MS), (done) => finished.then(done));
      drawnAt = -1;
    } else if (!isScrolling && tell('ask').pending.length === 0) {
      break;
    }
  }
  return {
    ...tell('ask'),
    loading: isLoading(),
    changed: changeCount() !== countAtBegin,
    downloads,
    unsentForm: whyNotSent(),
    beganAt,
    signs: signs(),
    messages: messages(),
  };
}
