import type { Env } from 'praisonai-browser/plugin';

/** Each variable that switches a safeguard off, and the values with which it does. Any other leaves it on. */
const SWITCHES = {
  PRAISONAI_BROWSER_ALLOW_REMOTE: /^true$/i,
  PRAISONAI_BROWSER_SKIP_EXTENSION_WAIT: /^(1|true|yes|on)$/i,
};

type Switch = keyof typeof SWITCHES;

export function isSet(name: Switch, env: Env): boolean {
  return SWITCHES[name].test(env[name]?.trim() ?? '');
}

export function switchesSet(env: Env): Switch[] {
  return (Object.keys(SWITCHES) as Switch[]).filter((name) => isSet(name, env));
}
