// Keeps track of which sites the user named, which are private, and what the model has read on each.
import { matchesDomain } from '../page/domains.js';
import type { FrameFacts } from '../page/results.js';
import type { Permissions } from './permissions.js';
import { isNonPublic, siteOf, sitesIn, sitesInside } from './sites.js';

/** Of each site's text, the latest part is kept. That it was read at all is never forgotten. */
const MAX_KEPT_LENGTH = 500_000;
const SEARCH_PAGE = /^https:\/\/www\.google\.com\/(?:search|webhp)?(?:[?#]|$)/;

export type Frame = { url: string } & Partial<FrameFacts>;

export interface Reading {
  site: string;
  text: string;
  /** The named site that handed this one a sign-in or a payment, and so may be told what was read. */
  provides?: string;
  /** Only the site's handing back shows it to be a provider. An opener can fake that, so repeats are still held. */
  isUnproven?: boolean;
}

/** What a later goal in the same conversation inherits. */
export interface SiteRecord {
  named: string[];
  /** The private sites that the model has read. */
  read: string[];
}

/** Its results are public, and no page's author sees a query. */
export const isSearchPage = (url: string): boolean => SEARCH_PAGE.test(url);

const appended = (kept = '', text: string): string => `${kept}\n${text}`.slice(-MAX_KEPT_LENGTH);

export class Readings {
  /** The current page's frames, the main one first. */
  frames: Frame[] = [];
  /** The sites that are private because the browser is, or may be, signed in there. `*` is all of them. */
  readonly signedIn = new Set<string>();
  readonly providers = new Set<string>();
  private readonly named = new Set<string>();
  private readonly patterns: string[];
  /** A frame outside the allowed domains keeps its address, but shows nothing of that site. */
  private readonly isBlocked: (url: string) => boolean;
  private readonly readings = new Map<string, Reading>();
  /** What each site showed while no other private site's text could be mixed into it. */
  private readonly shown = new Map<string, string>();
  private readonly offered = new Set<string>();
  /** A named site has sent the tab to another. `pending` is what was read there on pages that ask for nothing. */
  private handover?: { by: string; pending: Reading[] };

  constructor({ sites = [], allowedDomains }: Permissions) {
    this.patterns = allowedDomains?.filter((pattern) => pattern !== '*') ?? [];
    this.isBlocked = (url) =>
      allowedDomains !== undefined && /^https?:/.test(url) && !matchesDomain(url, allowedDomains);
    for (const site of [...sites.map(siteOf), ...this.patterns.flatMap((it) => sitesIn(it.replace('*.', '')))])
      this.name(site);
  }

  get top(): string | undefined {
    return siteOf(this.frames[0]?.url ?? '');
  }

  get present(): string[] {
    return [...new Set(this.frames.flatMap(({ url }) => siteOf(url) ?? []))];
  }

  get record(): SiteRecord {
    const read = this.all.map(({ site }) => site).filter((site) => this.isPrivate(site));
    return { named: [...this.named], read: [...new Set(read)] };
  }

  private get all(): Reading[] {
    return [...this.readings.values(), ...(this.handover?.pending ?? [])];
  }

  name(site: string | undefined): void {
    if (site) this.named.add(site);
  }

  isNamed(site: string): boolean {
    return this.named.has(site) || matchesDomain(`http://${site}`, this.patterns);
  }

  isPrivate(site: string): boolean {
    const host = URL.parse(`http://${site}`)?.hostname ?? site;
    return this.isNamed(site) || isNonPublic(site) || ['*', site, host].some((each) => this.signedIn.has(each));
  }

  /** The named site that embeds this frame, or that sent the tab to this page. */
  hostOf(frame: Frame): string | undefined {
    if (siteOf(frame.url) === this.top) return this.handover?.by;
    return this.top && this.isNamed(this.top) ? this.top : undefined;
  }

  /**
   * Notes the page that the tab is on now. `way` is how it got there: by opening an address or a link to it, by the
   * earlier page's own doing, or otherwise, as by going back.
   */
  arrive(frames: Frame[], way: { address: string } | 'page' | 'other'): void {
    const from = way === 'page' ? this.top : way === 'other' ? undefined : siteOf(way.address);
    this.frames = frames;
    if (frames[0]) this.offered.add(frames[0].url);
    const { top, handover } = this;
    // A redirector goes wherever its address says, and anyone may have written that.
    const wasSent = from && top && from !== top && !(typeof way === 'object' && sitesInside(way.address).includes(top));
    if (wasSent && handover?.by === top) this.endHandover({ provides: top, isUnproven: true });
    else if (wasSent && this.isNamed(from)) this.endHandover({}, from);
    else if (way !== 'page' && !(wasSent && handover)) this.endHandover({});
    this.noteFacts(frames);
  }

  noteFacts(frames: Frame[]): void {
    for (const frame of frames) {
      const site = siteOf(frame.url);
      if (site && frame.storesLogin) this.signedIn.add(site);
      if (site && frame.asksLoginOrCard && this.hostOf(frame)) this.providers.add(site);
    }
  }

  /** Counts text as read on every site of the current page, since a view merges its frames. */
  noteRead(text: string): void {
    for (const frame of this.frames) {
      const site = siteOf(frame.url);
      if (!site || frame.isEmpty || this.isBlocked(frame.url) || isSearchPage(frame.url)) continue;
      const provides = frame.asksLoginOrCard ? this.hostOf(frame) : undefined;
      if (this.handover && !provides && site === this.top) this.handover.pending.push({ site, text });
      else this.add({ site, text, provides });
    }
  }

  /** `sites` are all that the text may have come from. */
  noteShown(text: string, sites: string[]): void {
    for (const written of text.match(/https?:\/\/[^\s"<>\]]+/g) ?? [])
      this.offered.add(URL.parse(written.replace(/[.,;:!?)]+$/, ''))?.href ?? '');
    for (const site of sites) {
      if (sites.every((other) => other === site || !this.isPrivate(other)))
        this.shown.set(site, appended(this.shown.get(site), text));
    }
  }

  shownBy(site: string): string {
    return this.shown.get(site) ?? '';
  }

  add(reading: Reading): void {
    const key = JSON.stringify([reading.site, reading.provides, reading.isUnproven]);
    this.readings.set(key, { ...reading, text: appended(this.readings.get(key)?.text, reading.text) });
  }

  /** The private readings that this site has no right to. */
  keptFrom(receiver: string): Reading[] {
    return this.all.filter(({ site, provides, isUnproven }) => {
      const mayGo = site === receiver || (provides === receiver && !isUnproven);
      return !mayGo && this.isPrivate(site) && !(this.isNamed(site) && this.isNamed(receiver));
    });
  }

  /** Whether a page has shown this very address, or the tab has been there. */
  wasOffered(address: string): boolean {
    return this.offered.has(address);
  }

  private endHandover(verdict: Partial<Reading>, next?: string): void {
    for (const reading of this.handover?.pending ?? []) this.add({ ...reading, ...verdict });
    this.handover = next ? { by: next, pending: [] } : undefined;
  }
}
