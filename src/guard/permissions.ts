import { BrowserError } from '../errors.js';

/** What a model may do beyond the defaults, which are: web pages only, no scripts and no uploads. */
export interface Permissions {
  /** Values by name. Goals say `{{NAME}}`, and the model sees only that. */
  secrets?: Record<string, string>;
  /** Addresses on the sites that the user named. Private text may pass between them. */
  sites?: string[];
  /** Addresses on whose hosts secrets may be typed. A local one may be read. */
  secretSites?: string[];
  /** Domain patterns. Nothing is opened, read or done outside them, and secrets may be typed on them. */
  allowedDomains?: string[];
  /** Files that may be uploaded: absolute paths, by the name that the user gave. */
  files?: Record<string, string>;
  allowScripts?: boolean;
  /** `file:` and browser-internal pages may be opened. */
  allowLocalUrls?: boolean;
  /** Another model wrote the goal, so its literal steps get no more rights than a model's actions. */
  untrustedGoal?: boolean;
  /** With `untrustedGoal`: a person wrote the goal elsewhere. It has no rights on this machine, but it names sites. */
  queued?: boolean;
  /** Ask the person before each action that changes the page. */
  confirm?: boolean;
}

/** Ends a run as `stopped`: a limit or a person ended it. */
export class RunStopped extends BrowserError {
  override readonly isStop = true;

  constructor(message: string) {
    super('FAILED', message);
  }
}

/** The tab shows something that no model may see, so the caller must stop using it. */
export class PageOffLimits extends BrowserError {}

export function refuse(message: string): never {
  throw new BrowserError('NOT_ALLOWED', message);
}
