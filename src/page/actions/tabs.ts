import type { Action } from '../actions.js';
import { enter } from '../effects.js';
import type { Page } from '../page.js';
import { defuse } from '../render.js';
import type { ActionResult, Effects } from '../results.js';
import type { Turn } from '../turn.js';
import { allowedAddress } from './navigation.js';

/** Takes no turn on a page, so that it works when the current one is frozen or gone. */
export async function manageTabs(
  { pages, deadline, options }: Pick<Turn, 'pages' | 'deadline' | 'options'>,
  action: Action<'tabs'>,
  navigate: (page: Page, url: string) => Promise<ActionResult>,
): Promise<ActionResult<'tabs'>> {
  const messages: string[] = [];
  let effects: Effects = {};
  const { close, focus } = action;
  if (close !== undefined) {
    const id = await deadline.run(() => pages.withPrefix(close));
    await deadline.run(() => pages.close(id));
    messages.push(`Closed tab ${id}.`);
  }
  if (action.new !== undefined) {
    const url = allowedAddress({ options }, action.new);
    const page = await deadline.run(async () => pages.get(await pages.context.open()));
    pages.switchTo(page.id);
    const opened = await navigate(page, url);
    messages.push(`Opened tab ${page.id}. ${opened.message}`);
    effects = opened.effects;
  }
  if (focus !== undefined) {
    const page = await deadline.run(async () => pages.get(await pages.withPrefix(focus)));
    effects = (await enter({ pages, deadline, options }, page)).effects;
    messages.push(`Switched to tab ${page.id}.`);
  }
  const data = await deadline.run(() => pages.list());
  const list = data
    .map(({ id, title, url, current }) => `${current ? '*' : ' '} ${id} ${defuse(title)} | ${url}`)
    .join('\n');
  return {
    message: messages.join(' ') || list || 'No tabs are open.',
    effects,
    data,
    url: data.find(({ current }) => current)?.url ?? '',
  };
}
