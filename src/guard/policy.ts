import type { Permissions } from '../agent/loop/options.js';
import { isWebUrl, resolveUrl } from '../agent/loop/urls.js';
import { BrowserError, hasCode } from '../errors.js';
import type { Action } from '../page/actions.js';
import { matchesDomain } from '../page/domains.js';
import type { CallOptions } from '../page/tab.js';
import type { Redactor } from './redactor.js';

/** Schemes that a web page can lead to without showing anything local. */
const HARMLESS_PAGE = /^(?:https?:|blob:|data:|chrome-error:|about:(?:blank|srcdoc|neterror|certerror)|$)/;

const NON_EDITING_KEY = /^(?:Enter|(?:Shift\+)?Tab|Escape|Arrow(?:Up|Down)|Page(?:Up|Down))$/i;

function refuse(message: string): never {
  throw new BrowserError('NOT_ALLOWED', message);
}

function isPaste(chord: string): boolean {
  const has = (key: RegExp): boolean => chord.split('+').some((part) => key.test(part.trim()));
  return (
    has(/^(?:paste|insert|ins)$/i) || (has(/^(?:key)?v$/i) && has(/^(?:c\w*(?:trl|trol|md|mmand)|meta|mod|super|win)/i))
  );
}

/** A field holds some changed form of a secret, which the redactor would not know. No model may see that page again. */
export class SecretAltered extends BrowserError {
  constructor() {
    super('NOT_APPLIED', 'The field did not take the secret as it is. Check its value.');
  }
}

/** What a run may do. It is enforced here, in code, whatever a page has talked the model into. */
export class Policy {
  /** Domain patterns for the sites where secrets may be typed. */
  private readonly secretSites: string[];
  private secretTyped = false;
  /** Prefixes of the local pages that the user opened. */
  private readonly localPages: string[] = [];

  constructor(
    private readonly permissions: Permissions,
    private readonly redactor: Redactor,
  ) {
    this.secretSites = (permissions.allowedDomains ?? []).filter((pattern) => pattern !== '*');
  }

  /** Notes a page that the user chose to start on. */
  trust(address: string): void {
    const url = URL.parse(address);
    if (!url) return;
    if (!isWebUrl(url)) this.allowLocal(url);
    // With its port, a site on https cannot be swapped for the same one on http.
    else this.secretSites.push(url.protocol === 'https:' && !url.port ? `${url.host}:443` : url.host);
  }

  /** Notes that the tab was in use before, so that one of its fields may hold a secret already. */
  noteUsedTab(): void {
    this.secretTyped ||= Object.keys(this.permissions.secrets ?? {}).length > 0;
  }

  /** The action as it may be sent, with URLs and files made absolute. Throws if it may not be. */
  admit(action: Action, { byUser, currentUrl }: { byUser: boolean; currentUrl: string }): Action {
    if (!byUser && this.redactor.usesSecret({ ...action, ...(action.action === 'type' && { text: '' }) })) {
      refuse('A secret can only be typed into a field. Use its placeholder as the text of type.');
    }
    switch (action.action) {
      case 'navigate':
        return { ...action, url: this.admitUrl(action.url, byUser, currentUrl) };
      case 'tabs':
        return action.new ? { ...action, new: this.admitUrl(action.new, byUser, currentUrl) } : action;
      case 'upload':
        return { ...action, files: action.files.map((file) => this.admitFile(file)) };
      case 'js':
        if (!byUser && !this.permissions.allowScripts) refuse('Scripts are not allowed without --allow-scripts.');
        return action;
      case 'press':
        // The clipboard may hold anything of the user's, or a secret copied from a field.
        if (!byUser && isPaste(action.key)) refuse('Pasting is not allowed. Use type.');
        // A secret that is edited in its field is no longer recognised, and going back can restore that field.
        if (!byUser && this.secretTyped && !NON_EDITING_KEY.test(action.key)) {
          refuse(
            'While a field may hold a secret, only Enter, Tab, Escape, ArrowUp, ArrowDown, PageUp and PageDown can be pressed.',
          );
        }
        return action;
      default:
        return action;
    }
  }

  /** Fills in an admitted action's secrets, and has `perform` send it within their limits. */
  async send<Result>(
    action: Action,
    perform: (filled: Action, limits: CallOptions) => Promise<Result>,
  ): Promise<Result> {
    const filled = this.redactor.fillSecrets(action);
    if (action.action !== 'type' || !this.redactor.usesSecret(action.text)) return perform(filled, {});
    if (this.secretSites.length === 0)
      refuse('A secret is typed only on a site that you name, with --url or --allow-domain.');
    this.secretTyped = true;
    try {
      return await perform(filled, { typeOnlyOn: this.secretSites });
    } catch (error) {
      if (!hasCode(error, 'NOT_APPLIED')) throw error;
      // Whoever has the tab next must not find the changed form. The field may be gone, and that serves too.
      await perform({ action: 'type', target: action.target, text: '' }, {}).catch(() => {});
      // The first error quotes what the field held.
      throw new SecretAltered();
    }
  }

  /** Whether the run may look at the page that a link, a redirect or the tab's history led to. */
  mayView(url: string): boolean {
    return HARMLESS_PAGE.test(url) || this.localPages.some((prefix) => url.startsWith(prefix));
  }

  /** Links from a local page may lead to the pages in its folder. */
  private allowLocal(url: URL): void {
    this.localPages.push(url.protocol === 'file:' ? new URL('.', url).href : url.href);
  }

  private admitUrl(typed: string, byUser: boolean, currentUrl: string): string {
    const url = resolveUrl(byUser ? this.redactor.fillSecrets(typed) : typed, currentUrl);
    if (/^\s*javascript:/i.test(typed)) refuse('javascript: URLs are not allowed: only pages can be opened.');
    if (!url) {
      throw new BrowserError(
        'INVALID_INPUT',
        `${JSON.stringify(typed)} is not a URL. Write it like https://example.com.`,
      );
    }
    const { allowedDomains } = this.permissions;
    if (url.href === 'about:blank') return url.href;
    if (allowedDomains?.length && !matchesDomain(url.href, allowedDomains)) {
      refuse(`${url.host || url.protocol} is outside the allowed domains (${allowedDomains.join(', ')}).`);
    }
    if (!isWebUrl(url)) {
      if (!byUser) refuse(`${url.protocol} URLs are not allowed: only http and https pages can be opened.`);
      this.allowLocal(url);
    }
    return url.href;
  }

  private admitFile(file: string): string {
    const named = Object.entries(this.permissions.files ?? {}).find((names) => names.includes(file));
    return named?.[1] ?? refuse(`${JSON.stringify(file)} is not a file that the user named. Name it with --file.`);
  }
}
