import { refuseInput } from '../errors.js';
import { parseAddress } from '../page/address.js';

/** An address as people type it, made absolute. A path is taken from `base`. */
export function resolveUrl(typed: string, base?: string): URL | undefined {
  const text = typed.trim();
  if (/^[/?#.]/.test(text)) return URL.parse(text, base || undefined) ?? undefined;
  try {
    return new URL(parseAddress(text));
  } catch {
    return undefined;
  }
}

/** Whether one word is meant as an address: `example.com/a` is, `google` is not. */
export function looksLikeUrl(word: string): boolean {
  return word.startsWith('/') || resolveUrl(word) !== undefined;
}

export function isWebUrl(url: URL): boolean {
  return url.protocol === 'http:' || url.protocol === 'https:';
}

/** The address of a site that the user named, as a host or a URL. */
export function siteUrl(site: string): string {
  const url = resolveUrl(site);
  return url && isWebUrl(url)
    ? url.href
    : refuseInput(`${JSON.stringify(site)} is not a site. Write it like https://example.com.`);
}

/** The address up to the end of its path. */
export function withoutQuery(url: string): string {
  return url.replace(/[?#].*/s, '');
}
