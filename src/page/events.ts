import type { Unsubscribe } from './driver.js';

export class Emitter<Event> {
  private readonly listeners = new Set<(event: Event) => void>();

  on(listener: (event: Event) => void): Unsubscribe {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  emit(event: Event): void {
    for (const listener of [...this.listeners]) listener(event);
  }

  /** Resolves with the first value that `pick` finds in an event. */
  next<Value>(pick: (event: Event) => Value | undefined): Promise<Value> {
    return new Promise((resolve) => {
      const stop = this.on((event) => {
        const value = pick(event);
        if (value === undefined) return;
        stop();
        resolve(value);
      });
    });
  }
}
