// A tab that is open already cannot have its requests blocked, so this limits what is done and read in it.
import { targetsOf } from '../agent/loop/step.js';
import { BrowserError } from '../errors.js';
import { type Action, definitionOf } from '../page/actions.js';
import { matchesDomain } from '../page/domains.js';
import type { CallOptions, Tab } from '../page/tab.js';

/** These take the tab elsewhere, and neither read the page that is open nor act on it. */
const LEAVING = ['navigate', 'back', 'forward', 'tabs'];

/** `perform`, refusing to act on or give out anything of a page outside the domains. */
export function withinDomains(perform: Tab['perform'], domains: string[], currentUrl: () => string): Tab['perform'] {
  const check = (url: string, what: string): void => {
    if (url === 'about:blank' || matchesDomain(url, domains)) return;
    const { host, protocol } = URL.parse(url) ?? { protocol: url };
    const message = `${what} ${host || protocol}, which is outside the allowed domains (${domains.join(', ')}).`;
    throw new BrowserError('NOT_ALLOWED', message);
  };
  const checkTargets = async (action: Action, call?: CallOptions): Promise<void> => {
    for (const [, target] of definitionOf(action.action).changesPage ? targetsOf(action) : []) {
      const { origin, url = '', tag, target: name } = (await perform({ action: 'inspect', target }, call)).data;
      if (/^https?:/.test(origin)) check(origin, `${name} is in a frame from`);
      if (action.action === 'click' && tag !== 'img' && /^https?:/.test(url)) check(url, `${name} leads to`);
    }
  };
  return async (given, call) => {
    const action = given as Action;
    if (!LEAVING.includes(action.action)) check(currentUrl(), 'The tab is on');
    await checkTargets(action, call);
    const result = await perform(given, call);
    const onlyLists = action.action === 'tabs' && !(action.new ?? action.focus);
    if (!onlyLists) check(result.url, 'The tab went to');
    return result as never;
  };
}
