import type { Env } from '../options.js';

/** Each variable that switches a safeguard off, and the values with which it does. Any other leaves it on. */
const SWITCHES = {
  PRAISONAI_BROWSER_ALLOW_REMOTE: /^true$/i,
  PRAISONAI_BROWSER_SKIP_EXTENSION_WAIT: /^(1|true|yes|on)$/i,
};

export type Switch = keyof typeof SWITCHES;

export function switchesSet(env: Env): Switch[] {
  return (Object.keys(SWITCHES) as Switch[]).filter((name) => SWITCHES[name].test(env[name]?.trim() ?? ''));
}
