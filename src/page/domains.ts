export interface DomainPattern {
  host: string;
  port?: string;
  subdomains: boolean;
}

export function parseDomainPattern(pattern: string): DomainPattern | undefined {
  const [, wildcard, name = '', port] = /^(\*\.)?(.*?)(?::(\d+))?$/.exec(pattern) ?? [];
  const host = URL.parse(`http://${name}`)?.hostname.replace(/\.$/, '');
  return host ? { host, port, subdomains: Boolean(wildcard) } : undefined;
}

/**
 * Whether a URL's host matches a pattern: `example.com` is that host alone, `*.example.com` is it and its
 * subdomains, `*` is any host. A pattern with a port matches only that port.
 */
export function matchesDomain(url: string, patterns: readonly string[]): boolean {
  const address = URL.parse(url);
  if (!address || !/^(https?|wss?):$/.test(address.protocol)) return false;
  const host = address.hostname.replace(/\.$/, '');
  const port = address.port || (/s:$/.test(address.protocol) ? '443' : '80');
  return patterns.some((pattern) => {
    if (pattern === '*') return true;
    const wanted = parseDomainPattern(pattern);
    if (!wanted || (wanted.port && wanted.port !== port)) return false;
    return host === wanted.host || (wanted.subdomains && host.endsWith(`.${wanted.host}`));
  });
}
