import { BrowserError, messageOf } from 'praisonai-browser/plugin';

/** Playwright's message without the name of its method and its call log. */
export function causeOf(error: unknown): string {
  return messageOf(error).replace(/^\w+\.\w+: |\n.*/gs, '');
}

/** Whether a navigation was given up, by the page, a download or the user, as opposed to having failed. */
export function isAbort(failure: string): boolean {
  return /ERR_ABORTED|NS_BINDING_(ABORTED|CANCELLED)|NS_ERROR_ABORT|Download is starting|aborted|cancell?ed|interrupted/i.test(
    failure,
  );
}

export function isDocumentGone(error: unknown): boolean {
  return /context was destroyed|frame was detached|frame has been detached|no such frame|cannot find context|navigated or closed|no such handle|discarded|destroyed before/i.test(
    causeOf(error),
  );
}

export function scriptFault(fault: string): BrowserError {
  return new BrowserError(
    'UNSUPPORTED',
    `Cannot work in this page (${fault}). It may have replaced built-in functions, from which the playwright engine is not shielded. Use --engine cdp.`,
  );
}
