import type { PageEvent } from '../../page/driver.js';
import { describeException } from './script.js';
import type { Session } from './session.js';
import { describeValue } from './values.js';

/** Passes on a session's requests, logs and dialogs in the page layer's terms. */
export function relayEvents(session: Session, emit: (event: PageEvent) => void): void {
  session.on(
    'Network.requestWillBeSent',
    ({ requestId: id, frameId, loaderId, request: { method, url }, type: kind = 'Other' }) => {
      // A worker's script has no loader, and its end is not reported here.
      const type = kind === 'Script' && !loaderId ? 'worker' : kind.toLowerCase();
      if (!url.startsWith('data:')) emit({ type: 'request', request: { id, frameId, method, url, type } });
    },
  );
  session.on('Network.responseReceived', ({ requestId: id, response }) =>
    emit({ type: 'response', id, status: response.status }),
  );
  session.on('Network.loadingFinished', ({ requestId: id }) => emit({ type: 'requestEnded', id }));
  session.on('Network.loadingFailed', ({ requestId: id, errorText, blockedReason }) =>
    emit({ type: 'requestEnded', id, failure: errorText || `blocked (${blockedReason})` }),
  );
  session.on('Runtime.consoleAPICalled', ({ type, args, timestamp }) => {
    const entry = {
      level: type === 'warning' ? 'warn' : type,
      text: args.map(describeValue).join(' '),
      time: Math.round(timestamp),
    };
    emit({ type: 'console', entry });
    // Chrome would keep each logged object alive for us.
    for (const { objectId } of args) if (objectId) session.notify('Runtime.releaseObject', { objectId });
  });
  session.on('Runtime.exceptionThrown', ({ exceptionDetails }) =>
    emit({ type: 'scriptError', text: describeException(exceptionDetails) }),
  );
  session.on('Page.windowOpen', () => emit({ type: 'popupRequested' }));
  session.on('Page.javascriptDialogOpening', ({ type, message }) =>
    emit({ type: 'dialog', dialog: { type, message } }),
  );
  session.on('Page.javascriptDialogClosed', () => emit({ type: 'dialogClosed' }));
}
