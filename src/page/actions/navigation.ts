import { BrowserError } from '../../errors.js';
import { z } from '../../zod.js';
import { parseAddress, withoutLogin } from '../address.js';
import { matchesDomain } from '../domains.js';
import { DocumentGone } from '../driver.js';
import { finished } from '../page.js';
import type { Turn } from '../turn.js';
import { navigationFailure } from '../watch.js';
import { withholding } from '../withholding.js';
import { defineAction, nothing } from './define.js';
import { accessFields, prepareAccess } from './site-access.js';
import { quoted, sentence } from './spelling.js';

/** A page that does not answer within this is stuck in a script, and would never let go. */
const FROZEN_AFTER_MS = 2000;
const UNUSED_LOGIN =
  '\nThe login was not used: the site asked for none, or the browser holds an earlier one until it closes.';

export function allowedAddress({ options: { allowedDomains } }: Pick<Turn, 'options'>, address: string): string {
  const url = parseAddress(address);
  if (!allowedDomains || url === 'about:blank' || matchesDomain(url, allowedDomains)) return url;
  throw new BrowserError(
    'NOT_ALLOWED',
    `Blocked ${withoutLogin(url)}: only ${allowedDomains.join(', ')} may be visited.`,
  );
}

/** Gets the page ready to be left: no dialog open, no script stuck. */
async function prepareToLeave(turn: Turn): Promise<void> {
  if (turn.page.dialog) await turn.ask(() => turn.driver.answerDialog(false));
  const answers = (): Promise<boolean> =>
    turn.call(turn.page.mainFrame, 'begin').then(
      () => true,
      (error) => error instanceof DocumentGone || Promise.reject(error),
    );
  if (!(await turn.deadline.within(FROZEN_AFTER_MS, answers))) {
    await turn.ask(() => Promise.all([turn.driver.stopLoading(), turn.driver.interrupt()]));
  }
  turn.follow();
}

/** Nothing counts as done until the page is left, so one that asks to stay makes the action fail. */
async function leave<Value>(turn: Turn, destination: string, go: () => Promise<Value>): Promise<Value> {
  await prepareToLeave(turn);
  const value = await turn.loading(destination, go);
  turn.done = arrival(turn, 'Arrived at').message;
  await turn.settle(!turn.watch?.commit);
  return value;
}

function arrival(turn: Turn, verb: string): { message: string } {
  const status = turn.watch?.commit?.status;
  return { message: `${verb} ${turn.page.url}${status ? ` (HTTP ${status})` : ''}` };
}

export const navigate = defineAction({
  description: 'Open a URL',
  schema: z.strictObject({ url: z.string().trim().min(1).describe('The address to open'), ...accessFields }),
  positional: ['url'],
  changesPage: true,
  addresses: ['url'],
  secret: ['header', 'auth'],
  usersOnly: ['header', 'auth', 'trustCertificate'],
  leavesPage: true,
  despiteDialog: true,
  model: { fields: ['url'] },
  act: 'url',
  mcp: { fields: ['url'], hint: 'Results show the page, so a snapshot is rarely needed' },
  phrases: [
    '(?:go to|navigate to|open|visit) <url>(?: with headers? <header>)?(?: with login <"auth">)?' +
      '(?<trustCertificate> trusting its certificate)?',
  ],
  write: ({ url, header, auth, trustCertificate }) =>
    sentence(
      `go to ${/^https?:\/\/[\w/:.?=&%#~+-]*[\w/]$/.test(url) ? url : quoted(url)}`,
      header?.length && `with headers ${quoted(header)}`,
      auth && `with login ${quoted(auth)}`,
      trustCertificate && 'trusting its certificate',
    ),
}).handle(async (turn, args) => {
  const { url, login } = await prepareAccess(turn, allowedAddress(turn, args.url), args);
  await withholding(turn, url, (address) => leave(turn, withoutLogin(address), () => turn.driver.navigate(address)));
  const status = turn.watch?.commit?.status;
  if (status === 407) throw navigationFailure(withoutLogin(url), 'HTTP 407');
  if (status === 401 && login?.wasAsked) {
    await turn.ask(login.forget);
    throw new BrowserError('NAVIGATION_FAILED', `${url} refused the user name or password (HTTP 401).`);
  }
  const stayed = !turn.watch?.commit && turn.page.url !== url && turn.page.url === turn.startUrl;
  if (!stayed)
    return { message: arrival(turn, 'Navigated to').message + (login?.wasAsked === false ? UNUSED_LOGIN : '') };
  const download = turn.page.downloads.at(-1);
  if (download) {
    const saved = await finished(download, turn.deadline);
    if (typeof saved === 'string') return { message: `${url} is a file.`, look: 'none' };
    turn.page.downloads.pop();
    throw navigationFailure(url, `its download failed (${saved.message})`);
  }
  throw new BrowserError('NAVIGATION_FAILED', `${url} gave no page to show, so the tab is still at ${turn.page.url}.`);
});

export const refresh = defineAction({
  description: 'Reload the page',
  schema: nothing,
  changesPage: true,
  despiteDialog: true,
  model: 'unlisted',
  act: '',
  mcp: { fields: [] },
  phrases: ['(?:refresh|reload)(?: the page)?'],
  examples: [{}],
}).handle(async (turn) => {
  await leave(turn, turn.page.url, () => turn.driver.reload());
  return arrival(turn, 'Reloaded');
});

const traversal = (way: 'back' | 'forward') =>
  defineAction({
    description: `Go ${way} one page`,
    schema: nothing,
    changesPage: true,
    leavesPage: true,
    despiteDialog: true,
    model: way === 'back' ? { fields: [] } : 'unlisted',
    act: '',
    mcp: { fields: [] },
    phrases: [`(?:go )?${way}`],
    write: () => `go ${way}`,
    examples: [{}],
  }).handle(async (turn) => {
    const moved = await leave(turn, 'the page', () => turn.driver.traverse(way === 'back' ? -1 : 1));
    if (!moved) throw new BrowserError('NAVIGATION_FAILED', `There is no page to go ${way} to.`);
    return arrival(turn, `Went ${way} to`);
  });

export const back = traversal('back');
export const forward = traversal('forward');

export const dialog = defineAction({
  description: 'Answer an open confirm or prompt',
  schema: z.strictObject({
    response: z.enum(['accept', 'dismiss']).describe('How to answer'),
    text: z.string().optional().describe("A prompt's answer"),
  }),
  positional: ['response', 'text'],
  changesPage: true,
  secret: ['text'],
  despiteDialog: true,
  model: { fields: ['response', 'text'] },
  mcp: { fields: ['response', 'text'] },
  phrases: ['(?<response>accept|dismiss) (?:the )?dialog(?: with <text>)?'],
  write: ({ response, text }) => sentence(response, 'dialog', text !== undefined && `with ${quoted(text)}`),
  examples: [{ response: 'accept' }, { response: 'accept', text: 'New name' }, { response: 'dismiss' }],
}).handle(async (turn, { response, text }) => {
  const open = turn.page.dialog;
  if (!open) throw new BrowserError('NOT_FOUND', 'No dialog is open. Alerts are dismissed as they appear.');
  if (text !== undefined && open.type !== 'prompt')
    throw new BrowserError('INVALID_INPUT', `A ${open.type} dialog takes no text.`);
  const message = `${response === 'accept' ? 'Accepted' : 'Dismissed'} the ${open.type} dialog.`;
  turn.follow();
  await turn.send(message, () => turn.driver.answerDialog(response === 'accept', text));
  await turn.settle(open.type === 'beforeunload');
  return { message };
});
