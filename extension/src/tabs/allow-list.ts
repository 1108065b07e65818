export type Rule = Omit<chrome.declarativeNetRequest.Rule, 'id'>;

const escaped = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

function parseDomainPattern(pattern: string): { host: string; port?: string; subdomains: boolean } | undefined {
  const subdomains = pattern.startsWith('*.');
  const port = /:(\d+)$/.exec(pattern)?.[1];
  const name = pattern.slice(subdomains ? 2 : 0, port === undefined ? undefined : -port.length - 1);
  const host = URL.parse(`http://${name}`)?.hostname.replace(/\.$/, '');
  return host ? { host, port, subdomains } : undefined;
}

/** Matches the same canonical URLs as `matchesDomain` does for this pattern. */
export function urlExpression(pattern: string): string | undefined {
  if (pattern === '*') return '^(http|ws)s?://';
  const domain = parseDomainPattern(pattern);
  if (!domain) return undefined;
  const host = `://([^/@]*@)?${domain.subdomains ? '([^/@]*\\.)?' : ''}${escaped(domain.host)}\\.?`;
  const explicit = `(http|ws)s?${host}${domain.port ? `:${domain.port}` : '(:\\d+)?'}/`;
  const secure = domain.port === '443' ? 's' : '';
  return domain.port === '80' || secure ? `^(${explicit}|(http|ws)${secure}${host}/)` : `^${explicit}`;
}

/**
 * Blocks requests to other hosts. A popup makes its first request before a debugger can attach, so the rules hold
 * for every tab except those that are known to be the person's own.
 */
export function allowListRules(patterns: string[], personsTabs: number[]): Rule[] {
  const resourceTypes = Object.values(chrome.declarativeNetRequest.ResourceType);
  const noTab = chrome.tabs.TAB_ID_NONE;
  const sites = patterns.flatMap((pattern) => (pattern === '*' ? [] : (parseDomainPattern(pattern)?.host ?? [])));
  const block = (condition: Rule['condition']): Rule => ({
    priority: 1,
    action: { type: 'block' },
    condition: { ...condition, resourceTypes },
  });
  const allow = (regexFilter: string): Rule => ({
    priority: 2,
    action: { type: 'allow' },
    condition: { regexFilter, resourceTypes, isUrlFilterCaseSensitive: true },
  });
  return [
    block({ excludedTabIds: [noTab, ...personsTabs] }),
    // The allowed sites' service workers belong to no tab.
    ...(sites.length > 0 ? [block({ tabIds: [noTab], initiatorDomains: sites })] : []),
    ...patterns.flatMap((pattern) => urlExpression(pattern) ?? []).map(allow),
  ];
}
