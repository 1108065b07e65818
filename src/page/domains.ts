/**
 * Whether a URL's host matches a pattern: `example.com` is that host alone, `*.example.com` is it and its
 * subdomains, `*` is any host. A pattern with a port matches only that port.
 */
export function matchesDomain(url: string, patterns: readonly string[]): boolean {
  const address = URL.parse(url);
  if (!address || !/^(https?|wss?):$/.test(address.protocol)) return false;
  const host = address.hostname.replace(/\.$/, '');
  const port = address.port || (/^(https|wss):$/.test(address.protocol) ? '443' : '80');
  return patterns.some((pattern) => {
    if (pattern === '*') return true;
    const [, wildcard, name = '', wantedPort] = /^(\*\.)?(.*?)(?::(\d+))?$/.exec(pattern) ?? [];
    const wanted = URL.parse(`http://${name}`)?.hostname.replace(/\.$/, '');
    if (!wanted || (wantedPort && wantedPort !== port)) return false;
    return host === wanted || (Boolean(wildcard) && host.endsWith(`.${wanted}`));
  });
}
