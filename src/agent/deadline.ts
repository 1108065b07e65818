import { BrowserError } from '../errors.js';

const MAX_TIMER_MS = 2 ** 31 - 1;

/** A run's time limit, which stands still while a person is being asked. */
export class Deadline {
  private readonly controller = new AbortController();
  private timer?: ReturnType<typeof setTimeout>;
  private endsAt: number;

  constructor(
    private readonly limitMs: number = Number.POSITIVE_INFINITY,
    startedAt: number = Date.now(),
  ) {
    this.endsAt = startedAt + limitMs;
    this.arm();
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  async pausedFor<Value>(work: () => Promise<Value>): Promise<Value> {
    const pausedAt = Date.now();
    this.clear();
    try {
      return await work();
    } finally {
      this.endsAt += Date.now() - pausedAt;
      this.arm();
    }
  }

  clear(): void {
    clearTimeout(this.timer);
  }

  private arm(): void {
    const message = `Timeout after ${this.limitMs / 1000}s. Give it longer with --timeout.`;
    const expire = (): void => this.controller.abort(new BrowserError('TIMEOUT', message));
    this.timer = setTimeout(expire, Math.max(0, Math.min(this.endsAt - Date.now(), MAX_TIMER_MS)));
  }
}
