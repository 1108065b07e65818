// Looks at each document's response before Chrome acts on it, for two things that cannot be had afterwards.
import type { Protocol } from 'devtools-protocol';
import type { PageEvent, Unsubscribe } from '../../page/driver.js';
import { isAppLink, NOTICE_MARK, type Notice } from '../../page/injected/protocol.js';
import type { Session } from './session.js';

export class Documents {
  private actions = 0;
  private pdf: string | undefined;

  constructor(private readonly emit: (event: PageEvent) => void) {}

  /** Until stopped, navigations are an action's and not a person's. */
  drive(): Unsubscribe {
    this.actions++;
    return () => this.actions--;
  }

  /** The last document as base64, if it was a PDF that a form asked for. Asking again would send the form again. */
  takePdf(): string | undefined {
    const { pdf } = this;
    this.pdf = undefined;
    return pdf;
  }

  async inspect(session: Session, paused: Protocol.Fetch.RequestPausedEvent): Promise<void> {
    const { requestId, request, responseStatusCode = 0, responseHeaders = [] } = paused;
    const header = (wanted: string): string =>
      responseHeaders.find(({ name }) => name.toLowerCase() === wanted)?.value ?? '';
    const isRedirect = Math.floor(responseStatusCode / 100) === 3;
    const url = isRedirect ? URL.parse(header('location'), request.url)?.href : undefined;
    // Chrome's prompt about opening another application would swallow all input to the tab.
    if (url && isAppLink(url) && this.actions > 0) {
      const text = NOTICE_MARK + JSON.stringify({ kind: 'app', url } satisfies Notice);
      this.emit({ type: 'console', entry: { level: 'debug', text, time: Date.now() } });
      session.notify('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
      return;
    }
    if (/^application\/pdf/i.test(header('content-type'))) {
      const isKept = request.method !== 'GET' && !/^attachment/i.test(header('content-disposition'));
      const answer = isKept
        ? await session.send('Fetch.getResponseBody', { requestId }).catch(() => undefined)
        : undefined;
      this.pdf = answer?.base64Encoded ? answer.body : undefined;
    }
    session.notify('Fetch.continueRequest', { requestId });
  }
}
