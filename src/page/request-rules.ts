// What is to become of a tab's requests. A browser lets only one party intercept them, so everything that blocks,
// changes or answers requests is a rule here, and the driver applies them all.
import { matchesDomain } from './domains.js';

export interface Login {
  username: string;
  password: string;
}

/** The login in an address such as `https://ada:secret@example.com`. A `%` that starts no escape stands for itself. */
export function loginIn({ username, password }: URL): Login | undefined {
  const decode = (text: string): string =>
    new URLSearchParams(`=${text.replace(/[+&]/g, encodeURIComponent)}`).get('') ?? '';
  return username || password ? { username: decode(username), password: decode(password) } : undefined;
}

export interface Verdict {
  /** To send too, by their names in lower case. They do not follow a redirect. */
  headers?: Record<string, string>;
  block?: boolean;
  /** An answer that is given in place of the server's. */
  respond?: { status: number; contentType: string; base64: string };
}

export interface RequestRule {
  /** The browser holds up only the URLs that match this. `*` stands for anything. */
  pattern?: string;
  /** It is also asked about the URLs that other rules hold up. */
  decide?(url: string): Verdict | undefined;
  /** Answers a demand for a login. `asker` is the site's origin, or `proxy`. */
  logIn?(asker: string): Login | undefined;
  /** The host, with its port, whose certificate is accepted whatever is wrong with it. */
  trustedHost?: string;
  /** The domains of a limit that came after the page had loaded, when frames from others may be there already. */
  limit?: string[];
}

export function domainRule(domains: string[]): RequestRule {
  return { pattern: '*', decide: (url) => ({ block: !matchesDomain(url, domains) }) };
}

export class RequestRules {
  private readonly rules = new Map<string, RequestRule>();
  /** Each brings one page up to date with the rules. */
  readonly appliers = new Set<() => Promise<unknown>>();

  constructor(readonly allowedDomains?: string[]) {
    if (allowedDomains) this.rules.set('domains', domainRule(allowedDomains));
  }

  get all(): RequestRule[] {
    return [...this.rules.values()];
  }

  get limits(): string[][] {
    return this.all.flatMap(({ limit }) => (limit ? [limit] : []));
  }

  /** Adds, replaces or removes the rule of this name. It resolves once every page follows the change. */
  async set(name: string, rule: RequestRule | undefined): Promise<void> {
    if (rule) this.rules.set(name, rule);
    else this.rules.delete(name);
    await Promise.all([...this.appliers].map((apply) => apply()));
  }

  /** Any rule can block a request. The newest answer wins. */
  decide(url: string): Verdict {
    const verdicts = this.all.flatMap((rule) => rule.decide?.(url) ?? []);
    return {
      block: verdicts.some(({ block }) => block),
      headers: Object.assign({}, ...verdicts.map(({ headers }) => headers)),
      respond: verdicts.findLast(({ respond }) => respond)?.respond,
    };
  }
}
