// A site is a registrable domain by the Public Suffix List. For an IP address or a bare host name, it is host and port.
import { parse } from 'tldts';
import { decodingsOf } from './repeats.js';
import { resolveUrl } from './urls.js';

const NON_PUBLIC_IP =
  /^(?:(?:0|10|127)\.|169\.254\.|192\.168\.|172\.(?:1[6-9]|2\d|3[01])\.|100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7])\.|\[(?:::|f[cde]))/;
const HOST = String.raw`(?:[\p{L}\d-]+\.)+\p{L}{2,}|localhost|\d{1,3}(?:\.\d{1,3}){3}|\[[\da-f:]+\]`;
const ADDRESS = new RegExp(
  String.raw`[/\\]{2}(?:[^\s/\\@]*@)?([^\s/\\?#&"'<>,;)]+)|(?<![@\p{L}\d./-])((?:${HOST})(?::\d+)?)(?![@\p{L}\d])`,
  'giu',
);
/** Top-level domains that more often end a file's name. */
const FILE_NAME = /\.(?:zip|mov|md|py|sh|rs)$/i;

const partsOf = (hostname: string): ReturnType<typeof parse> =>
  parse(hostname, { allowPrivateDomains: true, validateHostname: false });

/** Nothing for a page that belongs to no site, such as a blank one. All local files are one site. */
export function siteOf(address: string): string | undefined {
  const url = URL.parse(address.replace(/^blob:/, ''));
  if (url?.protocol === 'file:') return 'file:';
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  return partsOf(url.hostname).domain ?? url.host;
}

/** An intranet's or this machine's: a private IP address, or a name under no public suffix. */
export function isNonPublic(site: string): boolean {
  const hostname = URL.parse(`http://${site}`)?.hostname ?? site;
  const { isIp, isIcann, isPrivate, domain } = partsOf(hostname);
  return isIp ? NON_PUBLIC_IP.test(hostname) : !domain || !(isIcann || isPrivate);
}

/** What stands before the registrable domain. */
export function subdomainOf({ hostname }: URL): string {
  return partsOf(hostname).subdomain ?? '';
}

/** The sites of the addresses and host names in a text. An email address or a file's name is neither. */
export function sitesIn(text: string): string[] {
  return [...text.matchAll(ADDRESS)].flatMap(([, afterSlashes, bare = '']) => {
    if (afterSlashes) return siteOf(`http://${afterSlashes.replace(/[.!:]+$/, '')}`) ?? [];
    const site = siteOf(resolveUrl(bare)?.href ?? '');
    const isHost =
      site && (!isNonPublic(site) || /^localhost|:\d+$|^[\d.]+$|\.(?:example|test|internal|local)$/.test(site));
    return isHost && !FILE_NAME.test(bare) ? site : [];
  });
}

/** The sites that an address could pass a visitor on to, as a redirector's parameter does, however that is encoded. */
export function sitesInside(address: string): string[] {
  const { pathname = '', search = '', hash = '' } = URL.parse(address) ?? {};
  return decodingsOf(pathname.replaceAll(/(?<![:/])\/(?!\/)/g, ' ') + search + hash, { reordered: false }).flatMap(
    sitesIn,
  );
}
