import { shorten } from '../text.js';
import type { PageEvent } from './driver.js';
import type { ConsoleEntry, RequestEntry } from './results.js';

const MAX_ENTRIES = 1000;
const MAX_TEXT_LENGTH = 4000;

/** What a page has logged and requested lately. */
export class Logs {
  readonly console: ConsoleEntry[] = [];
  /** By the driver's request id. */
  readonly requests = new Map<string, RequestEntry>();
  private requestCount = 0;

  note(event: PageEvent): void {
    if (event.type === 'console') this.log(event.entry);
    else if (event.type === 'scriptError') this.log({ level: 'error', text: event.text, time: Date.now() });
    else if (event.type === 'request') {
      const { id, method, url, type } = event.request;
      this.requests.set(id, { number: ++this.requestCount, method, url: shorten(url, MAX_TEXT_LENGTH), type });
      if (this.requests.size > MAX_ENTRIES) this.requests.delete(this.requests.keys().next().value as string);
    } else if (event.type === 'response' || event.type === 'requestEnded') {
      const request = this.requests.get(event.id);
      if (request && event.type === 'response') request.status = event.status;
      else if (request && event.type === 'requestEnded') request.failure = event.failure;
    }
  }

  private log(entry: ConsoleEntry): void {
    this.console.push({ ...entry, text: shorten(entry.text, MAX_TEXT_LENGTH).toWellFormed() });
    if (this.console.length > MAX_ENTRIES) this.console.shift();
  }
}
