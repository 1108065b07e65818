import { refuseInput } from '../errors.js';
import { option } from '../options.js';

export interface DomainPattern {
  /** `*` is any host. */
  host: string;
  subdomains: boolean;
  port?: string;
}

/**
 * `example.com` is that host alone, `*.example.com` is it and its subdomains, `*` is any host. A pattern with a port
 * matches only that port.
 */
export function parseDomainPattern(pattern: string): DomainPattern | undefined {
  if (pattern === '*') return { host: '*', subdomains: false };
  const [, wildcard, name = '', port] = /^(\*\.)?(.*?)(?::(\d+))?$/.exec(pattern) ?? [];
  const host = URL.parse(`http://${name}`)?.hostname.replace(/\.$/, '');
  return host && /^[\w.:[\]-]+$/.test(host) ? { host, subdomains: Boolean(wildcard), port } : undefined;
}

export function matchesDomain(url: string, patterns: readonly string[]): boolean {
  const address = URL.parse(url);
  if (!address || !/^(https?|wss?):$/.test(address.protocol)) return false;
  const host = address.hostname.replace(/\.$/, '');
  const port = address.port || (/^(https|wss):$/.test(address.protocol) ? '443' : '80');
  return patterns.map(parseDomainPattern).some((wanted) => {
    if (!wanted || (wanted.port && wanted.port !== port)) return false;
    return wanted.host === '*' || host === wanted.host || (wanted.subdomains && host.endsWith(`.${wanted.host}`));
  });
}

export function checkDomainPatterns(patterns: string[] | undefined): void {
  // An empty list usually comes from a filter or a setting that went wrong. It must never be read as "anywhere".
  if (patterns?.length === 0)
    refuseInput(`${option('allowedDomains')} is empty, so no page could be opened. Name a host, or leave it out.`);
  const odd = patterns?.find((pattern) => /[/@?#\\]/.test(pattern) || !parseDomainPattern(pattern));
  if (odd === undefined) return;
  refuseInput(`${option('allowedDomains')} ${odd} is not a host. Write it like example.com or "*.example.com".`);
}
