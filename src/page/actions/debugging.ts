import { BrowserError, hasCode, messageOf } from '../../errors.js';
import { z } from '../../zod.js';
import { DocumentGone } from '../driver.js';
import type { RequestEntry } from '../results.js';
import { count, defineAction, flag, MAX_TEXT_LENGTH, words } from './define.js';
import { quoted } from './spelling.js';

const MAX_BODY_LENGTH = 1_000_000;

export const js = defineAction({
  description: 'Run JavaScript in the page and show its value; promises are awaited',
  schema: z.strictObject({ code: z.string().min(1).max(MAX_TEXT_LENGTH).describe('The code to run') }),
  positional: ['code'],
  changesPage: true,
  needs: 'scripts',
  givesValue: true,
  model: { fields: ['code'], hint: 'Run JavaScript in the page' },
  mcp: { fields: ['code'] },
  phrases: ['run script <"code">'],
  write: ({ code }) => `run script ${quoted(code)}`,
}).handle(async (turn, { code }) => {
  const { deadline, driver, page } = turn;
  await turn.acrossNavigation(() => turn.call(page.mainFrame, 'begin'));
  turn.follow().include([page.mainFrame]);
  const { waitingFor } = deadline;
  deadline.waitingFor =
    'running the script. Look for an endless loop, or a promise that never settles; if the page stays frozen, close the tab.';
  const value = await turn
    .send('The script is waiting for a dialog.', () => driver.evaluate(code))
    .catch((error) => {
      if (hasCode(error, 'TIMEOUT', 'CANCELLED')) driver.interrupt().catch(() => {});
      if (error instanceof DocumentGone)
        throw new BrowserError('SCRIPT_ERROR', 'The page navigated away before the script had a value.');
      throw error;
    });
  deadline.waitingFor = waitingFor;
  const message = typeof value === 'string' ? value.toWellFormed() : (JSON.stringify(value, null, 2) ?? '');
  turn.done = message;
  await turn.settle();
  return { message, data: { value }, look: 'none' };
});

export const console = defineAction({
  description: 'Show what the page has logged',
  schema: z.strictObject({
    seconds: z.number().nonnegative().max(3600).optional().describe('Also listen this long for more'),
    clear: flag('Empty the log afterwards'),
  }),
  unqueued: true,
  despiteDialog: true,
  mcp: { fields: [] },
}).handle(async ({ page, deadline }, { seconds, clear }) => {
  if (seconds) await deadline.pause(seconds * 1000);
  const data = clear ? page.logs.console.splice(0) : [...page.logs.console];
  return {
    message: data.map(({ level, text }) => `[${level}] ${text}`).join('\n') || 'The page has logged nothing.',
    data,
  };
});

function describeRequest({ number, method, url, type, status, failure }: RequestEntry): string {
  return `${number} ${method} ${[status, failure].filter(Boolean).join(' ') || 'pending'} ${type} ${url}`;
}

export const network = defineAction({
  description: 'List requests, or show a response body',
  schema: z.strictObject({
    failed: flag('Only failures and HTTP errors'),
    filter: words('Only URLs that contain this'),
    body: count('Show the body of the request with this number'),
    clear: flag('Empty the list afterwards'),
  }),
  unqueued: true,
  mcp: { fields: ['failed', 'filter'] },
  examples: [{}, { failed: true }, { filter: '/api/' }, { body: 12 }],
}).handle<{ requests: RequestEntry[]; body?: string }>(async (turn, { failed, filter, body: number, clear }) => {
  const all = turn.page.logs.requests;
  if (number !== undefined) {
    const [id, request] = [...all].find(([, each]) => each.number === number) ?? [];
    if (!id || !request)
      throw new BrowserError('NOT_FOUND', `There is no request ${number}. Run network to list them.`);
    const unavailable = (error: unknown): never => {
      throw new BrowserError(
        'NOT_FOUND',
        `The browser no longer has the body of request ${number} (${messageOf(error)}). Bodies last until the page is left.`,
      );
    };
    const whole = await turn.ask(() => turn.driver.responseBody(id).catch(unavailable));
    const body =
      whole.length > MAX_BODY_LENGTH
        ? `${whole.slice(0, MAX_BODY_LENGTH).toWellFormed()}\n(Cut at ${MAX_BODY_LENGTH} of ${whole.length} characters.)`
        : whole;
    return { message: body, data: { requests: [request], body } };
  }
  const requests = [...all.values()].filter(
    (it) => (!failed || it.failure || (it.status ?? 0) >= 400) && (!filter || it.url.includes(filter)),
  );
  if (clear) all.clear();
  return { message: requests.map(describeRequest).join('\n') || 'No requests.', data: { requests } };
});
