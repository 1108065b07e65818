import type { PageEvent } from './driver.js';

const LOGGED_TYPES = ['console', 'scriptError', 'request', 'response', 'requestEnded'];
const MAX_LOGGED = 2000;

/** For drivers: what a page does before the page layer listens, as a new tab may while its opener settles. */
export class Backlog {
  private readonly logged: PageEvent[] = [];
  /** Only while it is open: the answer to an earlier one would go to the next. */
  private dialog: PageEvent | undefined;
  private isTaken = false;

  note(event: PageEvent): void {
    if (this.isTaken) return;
    if (event.type === 'dialog') this.dialog = event;
    else if (event.type === 'dialogClosed') this.dialog = undefined;
    else if (LOGGED_TYPES.includes(event.type) && this.logged.push(event) > MAX_LOGGED) this.logged.shift();
  }

  /** Gives the events once. Nothing is kept after that. */
  take(): PageEvent[] {
    const events = this.logged.splice(0).concat(this.dialog ?? []);
    this.dialog = undefined;
    this.isTaken = true;
    return events;
  }
}
