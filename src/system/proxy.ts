import type { Dispatcher } from 'undici';
import { refuseInput } from '../errors.js';
import type { Env } from '../options.js';

const LOOPBACK = /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|\[::1\])$/;

/**
 * A `fetch` for one origin that honours `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. Node's own support is for the
 * whole process, and would send loopback through the proxy too, Chrome's debugging port included.
 */
export function fetchThroughProxy(origin: string, env: Env): typeof fetch {
  const { protocol, hostname } = new URL(origin);
  const lower = `${protocol.slice(0, -1)}_proxy`;
  const variable = [lower, lower.toUpperCase()].find((name) => env[name]?.trim());
  if (!variable || LOOPBACK.test(hostname)) return fetch;
  const given = env[variable]?.trim() ?? '';
  const proxy = given.includes('://') ? given : `http://${given}`;
  if (!/^(?:https?|socks5):$/.test(URL.parse(proxy)?.protocol ?? '')) {
    refuseInput(`${variable} is not a proxy's address. Set it like http://proxy:3128.`);
  }
  const settings = { httpProxy: proxy, httpsProxy: proxy, noProxy: env.no_proxy ?? env.NO_PROXY ?? '' };
  let dispatcher: Dispatcher | undefined;
  return async (url, init) => {
    const undici = await import('undici');
    dispatcher ??= new undici.EnvHttpProxyAgent(settings);
    // A dispatcher works only with the `fetch` of its own undici, whose types differ from Node's in name alone.
    return undici.fetch(String(url), { ...(init as object), dispatcher }) as unknown as Promise<Response>;
  };
}
