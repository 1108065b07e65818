// What the page layer, its script in the page and the activity hook must agree on.

export const PAGE_SCRIPT_GLOBAL = '__praisonai';
export const STORAGE_SCRIPT_GLOBAL = '__praisonaiStorage';

/** The script asks the hook through the first event, and the hook answers through the second. */
export const ACTIVITY_REQUEST = 'praisonai:activity';
export const ACTIVITY_REPORT = 'praisonai:pending';
export type ActivityRequest = 'begin' | 'ask' | 'end';

export interface ActivityReport {
  pending: string[];
  /** The hook came after the page's scripts, which may hold a `fetch` that it does not see. */
  late: boolean;
  /** The action made the page send a message down a socket or to a worker. */
  messaged?: boolean;
}

export type Permission =
  'location' | 'notifications' | 'camera' | 'screen' | 'clipboard' | 'device' | 'share' | 'payment' | 'passkey';

/** The hook logs these as JSON, after the mark. */
export const NOTICE_MARK = 'praisonai:notice ';
export interface Notice {
  kind: 'app' | 'print' | 'save' | 'folder' | 'copied' | 'asking' | 'refused' | 'window' | 'chooser' | 'dropRead';
  url?: string;
  what?: Permission;
  /** What was copied, if it was text. */
  text?: string;
}

const BROWSER_SCHEMES = /^(https?|about|blob|data|javascript|file|filesystem|view-source|chrome.*|edge|.*-extension)$/;

/** Whether the browser would hand this absolute address to another application. */
export function isAppLink(url: string): boolean {
  return url.includes(':') && !BROWSER_SCHEMES.test(url.slice(0, url.indexOf(':')));
}

// Control characters never survive in page text, so a page cannot forge what they frame.
/** An element is `OPEN id FIELD role FIELD name FIELD states CLOSE`. */
export const OPEN = '\x01';
export const CLOSE = '\x02';
export const FIELD = '\x03';
export const ELEMENTS = new RegExp(`${OPEN}([^${CLOSE}]*)${CLOSE}`, 'g');
/** Ends a name that is only the start of the text that follows the element. */
export const CONTINUES = '\x07';
/** A line that begins with this stands for the frame whose id follows. */
export const FRAME = '\x04';

/** Leads an item of a list. A dot after the number would also begin a date such as "3. März". */
export const LIST_MARK = /^(?:-|(?:-?\d+|[a-z]|[ivxlcdm]+)\)) /i;

/** The state of a list or an editor that has only the part in view on the page. */
export const PARTLY_DRAWN = 'partly drawn';

/** A line's first character: above, on or below the screen, or out of reach behind a modal. */
export type Place = 'a' | 's' | 'b' | 'm';

/** A name without its case, spacing and punctuation. */
export function simplify(text: string): string {
  const lower = text.normalize('NFKC').toLowerCase().trim();
  // Signs next to digits carry meaning: 1.5 is not 15, and +1 is not -1. So do those of C++ and C#.
  return lower.replace(/[^\p{L}\p{M}\p{N}+#.,-]|(?<!\d)[.,]|[.,](?!\d)|-(?!\d)|^[+#](?!\d)/gu, '') || lower;
}

export const TABLE = 'table:not([role=presentation], [role=none]), [role=table], [role=grid], [role=treegrid]';
