// The rules that depend only on the permissions and on an action or an address.
import { BrowserError } from '../errors.js';
import { option } from '../options.js';
import type { Action } from '../page/actions.js';
import { matchesDomain } from '../page/domains.js';
import { PageOffLimits, type Permissions, refuse } from './permissions.js';
import type { Redactor } from './redactor.js';
import { fieldsWith, traitsOf } from './traits.js';
import { isWebUrl, resolveUrl } from './urls.js';

/** Blank pages and the browser's error pages, which belong to no site. */
const EMPTY_PAGE = /^(?:chrome-error:|about:(?:blank|srcdoc|neterror|certerror)|$)/;
const WEB_PAGE = /^(?:https?|blob|data):/;
const LOCAL_URL = /^(?:file|chrome|edge|about):/;
const NON_EDITING_KEY = /^(?:Enter|(?:Shift\+)?Tab|Escape|Arrow(?:Up|Down)|Page(?:Up|Down))$/i;

function isPaste(chord: string): boolean {
  const has = (key: RegExp): boolean => chord.split('+').some((part) => key.test(part.trim()));
  return (
    has(/^(?:paste|insert|ins)$/i) || (has(/^(?:key)?v$/i) && has(/^(?:c\w*(?:trl|trol|md|mmand)|meta|mod|super|win)/i))
  );
}

export class Policy {
  /** Domain patterns for the sites where secrets may be typed. */
  readonly secretSites: string[];
  /** Set once a field of the tab may hold a secret. */
  mayHoldSecret = false;
  /** Prefixes of the local pages that the user opened. */
  private readonly localPages: string[] = [];

  constructor(
    private readonly permissions: Permissions,
    private readonly redactor: Redactor,
  ) {
    this.secretSites = (permissions.allowedDomains ?? []).filter((pattern) => pattern !== '*');
    for (const site of permissions.secretSites ?? []) this.trust(site);
  }

  /** Notes a page that the user chose: secrets may be typed on its host or, if it is local, it may be read. */
  trust(address: string): void {
    const url = URL.parse(address);
    if (!url) return;
    // Links from a local file may lead to the other files in its folder.
    if (!isWebUrl(url)) this.localPages.push(url.protocol === 'file:' ? new URL('.', url).href : url.href);
    // Without its port, the pattern for an https site would also match the same host over plain http.
    else this.secretSites.push(url.protocol === 'https:' && !url.port ? `${url.host}:443` : url.host);
  }

  /** The action as it may be sent, with URLs and files made absolute. Throws if it may not be sent. */
  admit(action: Action, byUser: boolean, currentUrl: string): Action {
    if (!byUser) this.checkModelMay(action);
    const urls = fieldsWith('addresses', action).map(([field, url]) => [field, this.admitUrl(url, byUser, currentUrl)]);
    const paths = fieldsWith<string[]>('paths', action).map(([field, files]) => [
      field,
      files.map((it) => this.admitFile(it)),
    ]);
    return { ...action, ...Object.fromEntries([...urls, ...paths]) };
  }

  /** Throws unless the address is on an allowed domain. `subject` begins the message, as in "The tab is on". */
  checkDomain(address: string, subject: string): void {
    const { allowedDomains } = this.permissions;
    const url = address.replace(/^blob:/, '');
    if (!allowedDomains || EMPTY_PAGE.test(url) || matchesDomain(url, allowedDomains)) return;
    const { host, protocol } = URL.parse(url) ?? { protocol: url };
    refuse(`${subject} ${host || protocol}, which is outside the allowed domains (${allowedDomains.join(', ')}).`);
  }

  /** Throws unless the page that a link, a redirect or the tab's history led to may be read. */
  checkMayRead(url: string): void {
    const isOpenToAll = EMPTY_PAGE.test(url) || WEB_PAGE.test(url) || this.permissions.allowLocalUrls;
    if (!isOpenToAll && !this.localPages.some((prefix) => url.startsWith(prefix))) {
      const message = `The tab went to a ${URL.parse(url)?.protocol} page, which a model may not read.`;
      throw new PageOffLimits('NOT_ALLOWED', message);
    }
    this.checkDomain(url, 'The tab went to');
  }

  private checkModelMay(action: Action): void {
    if (this.redactor.usesSecret(action.action === 'type' ? { ...action, text: '' } : action))
      refuse('A secret can only be typed into a field. Use its placeholder as the text of type.');
    if (traitsOf(action).needs === 'scripts' && !this.permissions.allowScripts)
      refuse(`Scripts are not allowed without ${option('allowScripts')}.`);
    for (const [field] of fieldsWith('usersOnly', action)) refuse(`Only the user can set ${field}.`);
    if (action.action !== 'press') return;
    // The clipboard may hold anything of the user's, or a secret copied from a field.
    if (isPaste(action.key)) refuse('Pasting is not allowed. Use type.');
    // The redactor would not recognise a secret that was edited in its field. Going back can restore such a field.
    if (this.mayHoldSecret && !NON_EDITING_KEY.test(action.key)) {
      const keys = 'Enter, Tab, Escape, ArrowUp, ArrowDown, PageUp and PageDown';
      refuse(`While a field may hold a secret, only ${keys} can be pressed.`);
    }
  }

  private admitUrl(typed: string, byUser: boolean, currentUrl: string): string {
    if (/^\s*javascript:/i.test(typed)) refuse('javascript: URLs are not allowed: only pages can be opened.');
    const url = resolveUrl(this.redactor.fillSecrets(typed), currentUrl);
    if (!url) {
      const message = `${JSON.stringify(typed)} is not a URL. Write it like https://example.com.`;
      throw new BrowserError('INVALID_INPUT', message);
    }
    this.checkDomain(url.href, 'That address is on');
    if (isWebUrl(url) || url.href === 'about:blank') return url.href;
    if (!byUser && !(this.permissions.allowLocalUrls && LOCAL_URL.test(url.href)))
      refuse(`${url.protocol} URLs are not allowed: only http and https pages can be opened.`);
    this.trust(url.href);
    return url.href;
  }

  private admitFile(file: string): string {
    const named = Object.entries(this.permissions.files ?? {}).find((names) => names.includes(file));
    return (
      named?.[1] ??
      refuse(`${JSON.stringify(file)} is not a file that the user named. Name it with ${option('files')}.`)
    );
  }
}
