// A page's markup may come before the script that brings it to life, and that script resets the fields.
import { nextChange } from './settle.js';

const OWN_SCRIPT_MS = 5000;
/** Scripts from other hosts are mostly adverts and counters, which may never come. */
const FOREIGN_SCRIPT_MS = 1000;

const waitedFor = new WeakSet<Element>();

export function scriptsOnTheirWay(): HTMLScriptElement[] {
  if (document.readyState === 'complete') return [];
  const isComing = (script: HTMLScriptElement): boolean =>
    script.src.startsWith('http') &&
    !script.noModule &&
    /^(module|(text|application)\/javascript|)$/.test(script.type) &&
    performance.getEntriesByName(script.src).length === 0;
  return [...document.scripts].filter((script) => !waitedFor.has(script) && isComing(script));
}

/** Each script is waited for once. */
export async function scriptsLoaded(capMs: number): Promise<void> {
  const start = performance.now();
  const isAwaited = ({ src }: HTMLScriptElement): boolean =>
    performance.now() - start <
    Math.min(capMs, URL.parse(src)?.host === location.host ? OWN_SCRIPT_MS : FOREIGN_SCRIPT_MS);
  while (scriptsOnTheirWay().some(isAwaited)) await nextChange();
  for (const script of scriptsOnTheirWay()) waitedFor.add(script);
  // A script runs a moment after it has arrived.
  await nextChange();
}
