import { BrowserError, hasCode } from '../../errors.js';
import { z } from '../../zod.js';
import { capture } from '../capture.js';
import { find } from '../locate.js';
import { plainText } from '../render.js';
import { readsAsWords } from '../target.js';
import type { Turn } from '../turn.js';
import { defineAction, flag, target, words } from './define.js';
import { NUMBER, named, quoted, sentence } from './spelling.js';

const squeeze = (text: string): string => text.replace(/\s+/g, ' ').toLowerCase();

async function showsText(turn: Turn, text: string): Promise<boolean> {
  const { lines } = await capture(turn, { extent: 'whole' });
  return squeeze(lines.map((line) => plainText(line.text).replace(/^(#+|-) /, '')).join(' ')).includes(
    squeeze(text.trim()),
  );
}

async function showsTarget(turn: Turn, target: string, gone: boolean): Promise<boolean> {
  try {
    return (await turn.acrossNavigation(() => find(turn, target))).shown;
  } catch (error) {
    if (hasCode(error, 'AMBIGUOUS_TARGET')) return true;
    if (hasCode(error, 'NO_MATCH', 'NOT_OPERABLE') || (gone && hasCode(error, 'STALE_REF'))) return false;
    throw error;
  }
}

function matchesUrl(url: string, pattern: string): boolean {
  let from = 0;
  return pattern.split('*').every((part) => {
    const at = url.indexOf(part, from);
    from = at + part.length;
    return at >= 0;
  });
}

export const wait = defineAction({
  description: 'Wait for text, a target, its absence or a URL',
  schema: z
    .strictObject({
      target: target.optional(),
      text: words('Wait until the page shows this text'),
      gone: flag('Wait until the target or text is gone instead'),
      url: words('Wait until the URL contains this; * matches anything'),
      seconds: z.number().positive().max(3600).optional().describe('Just wait this long'),
    })
    .refine(
      ({ target, text, url, seconds }) => [target, text, url, seconds].filter((it) => it !== undefined).length <= 1,
      'wait for one thing: a target, text, a URL or seconds',
    )
    .refine(({ gone, target, text }) => !gone || Boolean(target ?? text), 'gone needs a target or text'),
  positional: ['target'],
  unqueued: true,
  model: { fields: ['text', 'gone', 'seconds'] },
  act: 'seconds or text',
  mcp: { fields: ['text', 'target', 'gone', 'url', 'seconds'] },
  phrases: [
    `wait(?: (?:for )?(?<seconds>${NUMBER}) ?(?:s|seconds?))?`,
    'wait for url <url>',
    'wait for (?:<"text">|element <target>)(?<gone> to (?:go|disappear))?',
  ],
  write: ({ seconds, url, text, target, gone }) =>
    sentence(
      'wait',
      seconds && `${seconds} seconds`,
      url && `for url ${quoted(url)}`,
      text && `for ${quoted(text)}`,
      target && `for element ${named(target)}`,
      gone && 'to go',
    ),
}).handle(async (turn, { target, text, url, seconds, gone = false }) => {
  const look = turn.page.baseline ? 'changes' : 'none';
  if (seconds !== undefined) {
    await turn.deadline.pause(seconds * 1000);
    return { message: `Waited ${seconds} s.`, look };
  }
  const subject =
    url !== undefined ? `a URL with ${url}` : text !== undefined ? `the text ${JSON.stringify(text)}` : target;
  if (subject === undefined) {
    await turn.settle(true);
    return { message: turn.watch?.pending.length ? 'The page is still busy.' : 'The page has settled.', look };
  }
  const isThere = async (): Promise<boolean> =>
    url !== undefined
      ? matchesUrl(turn.page.url, url)
      : text !== undefined
        ? showsText(turn, text)
        : showsTarget(turn, subject, gone);
  if (target && readsAsWords(target) && !(await isThere()))
    throw new BrowserError(
      'INVALID_INPUT',
      `${target} would be read as a CSS selector. To wait for text, use text=${target}.`,
    );
  const { waitingFor } = turn.deadline;
  turn.deadline.waitingFor = `waiting for ${subject}${gone ? ' to go' : ''}. Take a snapshot to see what is there.`;
  while ((await isThere()) === gone) await turn.acrossNavigation(() => turn.call(turn.page.mainFrame, 'nextChange'));
  turn.deadline.waitingFor = waitingFor;
  if (url !== undefined) await turn.settle();
  return { message: gone ? `Gone: ${subject}.` : `Found ${subject}.`, look };
});
