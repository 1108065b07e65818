import { z } from '../../zod.js';
import { enter } from '../effects.js';
import { defuse } from '../render.js';
import type { Effects } from '../results.js';
import { defineAction, words } from './define.js';
import { allowedAddress } from './navigation.js';
import { quoted } from './spelling.js';

export const tabs = defineAction({
  description: 'List tabs, or open, close or switch to one',
  schema: z.strictObject({
    new: words('Open this URL in a new tab'),
    close: words('Close the tab with this id or URL'),
    focus: words('Switch to the tab with this id or URL'),
  }),
  changesPage: true,
  addresses: ['new'],
  leavesPage: true,
  model: { fields: ['focus', 'close'] },
  mcp: { fields: ['new', 'focus', 'close'] },
  phrases: ['open tab <new>', 'switch to tab <"focus">', 'close tab <"close">', 'list tabs'],
  write: ({ new: url, close, focus }) => {
    if (url) return `open tab ${quoted(url)}`;
    if (close) return `close tab ${quoted(close)}`;
    return focus ? `switch to tab ${quoted(focus)}` : 'list tabs';
  },
}).handleTabs(async ({ pages, deadline, options, navigate }, action) => {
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
  const { tab } = options;
  const asked = tab && !(close ?? action.new ?? focus) && (await deadline.run(() => pages.withPrefix(tab)));
  const list = data
    .map(({ id, title, url, current }) => `${current ? '*' : ' '} ${id} ${defuse(title)} | ${url}`)
    .join('\n');
  return {
    message: messages.join(' ') || list || 'No tabs are open.',
    effects,
    data,
    url: data.find(({ id, current }) => (asked ? id === asked : current))?.url ?? '',
  };
});
