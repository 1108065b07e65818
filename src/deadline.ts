import { BrowserError } from './errors.js';

const MAX_TIMER_MS = 2 ** 31 - 1;

/** Settles as the promise does, or rejects with the signal's reason as soon as it aborts. */
export function unlessAborted<Value>(promise: Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Aborts when the signal does, or with a `TimeoutError` after this long. */
export function orTimeout(signal: AbortSignal, ms: number): AbortSignal {
  return AbortSignal.any([signal, AbortSignal.timeout(ms)]);
}

/** Whether the promise settled, either way, in time. */
export function settlesWithin(promise: Promise<unknown>, ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, false);
    const settled = (): void => {
      clearTimeout(timer);
      resolve(true);
    };
    promise.then(settled, settled);
  });
}

export interface DeadlineOptions {
  /** The message of the error that ends the work when time is up. */
  explain: (waitingFor?: string) => string;
  /** Cancels the work. */
  signal?: AbortSignal;
}

/** The time that an action or a run has, and the ways in which it can be cut short. */
export class Deadline {
  /** What the work is held up by at present, for `explain`. */
  waitingFor?: string;
  /** Unix milliseconds. */
  readonly startedAt = Date.now();
  private readonly controller = new AbortController();
  private endsAt: number;
  private timer?: ReturnType<typeof setTimeout>;
  private readonly cancel = (): void => this.abort(new BrowserError('CANCELLED', 'The action was cancelled.'));

  constructor(
    limitMs: number,
    private readonly options: DeadlineOptions,
  ) {
    this.endsAt = performance.now() + limitMs;
    this.arm();
    if (options.signal?.aborted) this.cancel();
    options.signal?.addEventListener('abort', this.cancel);
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  get leftMs(): number {
    return this.endsAt - performance.now();
  }

  abort(reason: Error): void {
    this.controller.abort(reason);
  }

  /** Starts the work unless time is up, and stops waiting for it when time is up. */
  async run<Value>(work: () => Promise<Value>): Promise<Value> {
    this.signal.throwIfAborted();
    return unlessAborted(work(), this.signal);
  }

  /** As `run`, but gives `undefined` if the work takes longer than this. */
  async within<Value>(ms: number, work: () => Promise<Value>): Promise<Value | undefined> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const expiry = new Promise<undefined>((resolve) => {
      timer = setTimeout(() => resolve(undefined), ms);
    });
    try {
      return await this.run(() => Promise.race([work(), expiry]));
    } finally {
      clearTimeout(timer);
    }
  }

  async pause(ms: number): Promise<void> {
    await this.within(ms, () => new Promise(() => {}));
  }

  /** Stops the clock for this work, such as asking a person. */
  async stoppedFor<Value>(work: () => Promise<Value>): Promise<Value> {
    const { leftMs } = this;
    clearTimeout(this.timer);
    try {
      return await work();
    } finally {
      this.endsAt = performance.now() + leftMs;
      this.arm();
    }
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.options.signal?.removeEventListener('abort', this.cancel);
  }

  private arm(): void {
    const expire = (): void => this.abort(new BrowserError('TIMEOUT', this.options.explain(this.waitingFor)));
    this.timer = setTimeout(expire, Math.max(0, Math.min(this.leftMs, MAX_TIMER_MS)));
  }
}
