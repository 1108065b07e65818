import { BrowserError } from '../errors.js';

/** The time that one call has, and the ways in which it can be cut short. */
export class Deadline {
  /** Finishes the sentence "Timed out after 30 s …". */
  waitingFor = 'waiting for the page. It may be busy or frozen: refresh it, or close the tab.';
  private readonly waiting = new Set<(reason: Error) => void>();
  private reason: Error | undefined;
  private readonly endsAt: number;
  private readonly timer: ReturnType<typeof setTimeout>;
  private readonly cancel = (): void => this.abort(new BrowserError('CANCELLED', 'The action was cancelled.'));

  constructor(
    timeoutMs: number,
    private readonly outer: AbortSignal | undefined,
  ) {
    this.endsAt = performance.now() + timeoutMs;
    const expire = (): void =>
      this.abort(
        new BrowserError('TIMEOUT', `Timed out after ${Number((timeoutMs / 1000).toFixed(1))} s ${this.waitingFor}`),
      );
    this.timer = setTimeout(expire, Math.min(timeoutMs, 2 ** 31 - 1));
    if (outer?.aborted) this.cancel();
    outer?.addEventListener('abort', this.cancel);
  }

  get leftMs(): number {
    return this.endsAt - performance.now();
  }

  abort(reason: Error): void {
    this.reason ??= reason;
    for (const stop of this.waiting) stop(this.reason);
  }

  /** Starts the work unless time is up, and stops waiting for it when time is up. */
  run<Value>(work: () => Promise<Value>): Promise<Value> {
    return new Promise((resolve, reject) => {
      if (this.reason) throw this.reason;
      this.waiting.add(reject);
      work()
        .then(resolve, reject)
        .finally(() => this.waiting.delete(reject));
    });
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

  dispose(): void {
    clearTimeout(this.timer);
    this.outer?.removeEventListener('abort', this.cancel);
  }
}
