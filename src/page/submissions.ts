import type { PageEvent } from './driver.js';

const SAFE_METHODS = ['GET', 'HEAD', 'OPTIONS'];
/** Failures that come before the site has seen the request. */
const NEVER_SENT = /blocked_by_client|connection_refused|name_not_resolved|unknown_host/i;

/** Whether a tab, since its first input, has asked a site for a change that the site did not refuse. */
export class Submissions {
  hasHadInput = false;
  private accepted: string | undefined;
  private readonly unanswered = new Map<string, string>();

  /** One such request, as in `POST to example.com`. */
  get unrefused(): string | undefined {
    return this.accepted ?? this.unanswered.values().next().value;
  }

  note(pageId: string, event: PageEvent): void {
    if (!this.hasHadInput || this.accepted) return;
    if (event.type === 'request') {
      const { id, method, url } = event.request;
      const key = `${pageId} ${id}`;
      // A redirect keeps the id. One to a receipt accepts the request, whatever becomes of the receipt.
      if (SAFE_METHODS.includes(method)) this.accepted = this.unanswered.get(key);
      else this.unanswered.set(key, `${method} to ${URL.parse(url)?.host}`);
    } else if (event.type === 'response' || event.type === 'requestEnded') {
      const key = `${pageId} ${event.id}`;
      const isRefused =
        event.type === 'response' ? event.status >= 400 && event.status < 500 : NEVER_SENT.test(event.failure ?? '');
      if (!isRefused) this.accepted = this.unanswered.get(key);
      this.unanswered.delete(key);
    }
  }
}
