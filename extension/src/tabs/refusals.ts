// What Chrome keeps from an extension, and how that is told to the user.
import { BrowserError, messageOf } from '../../../src/errors.js';

const STORE = /^https?:\/\/chrome(webstore)?\.google\.com\//;
const RESTRICTED = /^Cannot attach to this target/;
const FOREIGN_FRAME = "a PDF or another extension's frame";

/** Chrome lets no extension control its own pages, other extensions' pages or its store. */
export function canControl(url: string): boolean {
  return /^(https?:|file:|data:|blob:|about:blank)/.test(url) && !STORE.test(url);
}

/** The tab's address gives no sign of it. An attached debugger stays, and works again on the next page. */
export class OffLimits extends BrowserError {
  constructor(readonly tabId: number) {
    super(
      'FAILED',
      'Chrome keeps extensions out of what this tab shows: a security warning, or a page that a policy protects. Navigate to another page, or use --engine cdp.',
    );
  }
}

export const tabClosed = (): BrowserError => new BrowserError('TAB_CLOSED', 'The tab was closed.');

export function tabTaken(): BrowserError {
  const cause = `Chrome took the tab out of the extension's control, as it does when one shows ${FOREIGN_FRAME}, or a page of Chrome's own.`;
  return new BrowserError('TAB_CLOSED', `${cause} Use --engine cdp for such pages.`);
}

export function attachError(tabId: number, error: unknown): BrowserError {
  const cause = messageOf(error).replace(/\.?$/, '.');
  if (/No tab with/i.test(cause)) return tabClosed();
  if (RESTRICTED.test(cause)) return new OffLimits(tabId);
  const wayOut = /Another debugger/i.test(cause)
    ? 'Stop the other tool that controls this tab, or run: praisonai browser reload'
    : /different extension/i.test(cause)
      ? `The page shows ${FOREIGN_FRAME}. Go to another page, turn that extension off, or use --engine cdp.`
      : 'Switch to an ordinary web page, or use --engine cdp.';
  return new BrowserError('ENVIRONMENT', `Chrome will not let the extension control this tab: ${cause} ${wayOut}`);
}

export function commandError(tabId: number, method: string, error: unknown): Error {
  const text = messageOf(error);
  if (RESTRICTED.test(text)) return new OffLimits(tabId);
  // Chrome passes a protocol error on as JSON in a message.
  const message = text.startsWith('{"') ? JSON.parse(text).message : text;
  if (method !== 'DOM.setFileInputFiles' || message !== 'Not allowed') return new Error(message);
  return new BrowserError(
    'ENVIRONMENT',
    'The extension may not read files. Turn on "Allow access to file URLs" in its details at chrome://extensions.',
  );
}
