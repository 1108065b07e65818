// Puts into words what the activity hook saw, and what is left to say when a page's text did not change.
import { BrowserError, outcomeUnknown } from '../errors.js';
import type { PageEvent } from './driver.js';
import type { Sign } from './injected/act/signs.js';
import { NOTICE_MARK, type Notice, type Permission } from './injected/protocol.js';
import { quote } from './render.js';
import type { Turn } from './turn.js';

/** An advert's frame that does not answer must not hold up a result. */
const FRAME_PATIENCE_MS = 250;

const ASKED_FOR: Record<Permission, string> = {
  location: 'your location',
  notifications: 'permission to show notifications',
  camera: 'the camera or microphone',
  screen: 'a picture of the screen',
  clipboard: "the clipboard's content",
  device: 'a connected device',
  share: 'the share dialog',
  payment: 'a payment',
  passkey: 'a passkey',
};

const SIGN_WORDS: Partial<Record<Sign | 'request' | 'message', string>> = {
  markup: 'its looks or markup changed',
  value: 'a field took input',
  scroll: 'it scrolled',
  selection: 'the caret or selection moved',
  focus: 'the focus moved',
  media: 'its audio or video responded',
  request: 'it sent a request',
  message: 'it sent a message to a server or worker',
  canvas: 'a canvas may look different (take a screenshot)',
};

export const PROMPT_IN_THE_WAY =
  "A prompt of the browser's own may lie over the page. Answer it in the window, or navigate to about:blank and back.";

/** A page can log a notice of its own making, so only its kind is believed, and its text is quoted. */
export function noticeIn(event: PageEvent): Notice | undefined {
  if (event.type !== 'console' || !event.entry.text.startsWith(NOTICE_MARK)) return undefined;
  try {
    return JSON.parse(event.entry.text.slice(NOTICE_MARK.length)) ?? undefined;
  } catch {
    return undefined;
  }
}

export function describeNotice(notice: Notice): string | undefined {
  const what = Object.entries(ASKED_FOR).find(([name]) => name === notice.what)?.[1];
  switch (notice.kind) {
    case 'app':
      return `The page asked to open ${quote(String(notice.url))} in another application, which was not done.`;
    case 'print':
      return 'The page asked to print, which was not done. Use pdf to save it.';
    case 'save':
      return 'The page opened a save dialog. What it writes is saved as a download.';
    case 'folder':
      return 'The page opened a folder picker, which only a person can answer. It was dismissed.';
    case 'copied':
      return 'The page copied something to the clipboard.';
    case 'refused':
      return what ? `The page asked for ${what}, and did not get it from the browser.` : undefined;
    case 'asking': {
      const next = notice.what === 'passkey' ? ' The next action dismisses it.' : '';
      return what ? `The page waits for ${what}. Only a person can answer the browser's prompt.${next}` : undefined;
    }
    default:
      return undefined;
  }
}

/** What to add to a result that has no effects. It throws if the page did not get the input. */
export async function explainQuiet(turn: Turn): Promise<string> {
  const watch = turn.follow();
  const others = turn.driver.frames().filter(({ id }) => !watch.hasSettled(id));
  const ask = (frameId: string): Promise<Sign[] | undefined> =>
    turn.deadline.within(FRAME_PATIENCE_MS, () => turn.call(frameId, 'signs', watch.beganAt)).catch(() => undefined);
  const answers = await Promise.all(others.map(({ id }) => ask(id)));
  const signs = new Set<string | undefined>([...watch.signs, ...answers.flat()]);
  const said = Object.entries(SIGN_WORDS).flatMap(([sign, words]) => (signs.has(sign) ? words : []));
  if (!signs.has('input') && !signs.has('value')) {
    const why = `The page did not get the input. ${PROMPT_IN_THE_WAY}`;
    throw others.length > 0 ? outcomeUnknown(why) : new BrowserError('NOT_APPLIED', why);
  }
  if (turn.doubt) throw outcomeUnknown(turn.doubt);
  if (said.length > 0) return ` The page's text is the same, but ${new Intl.ListFormat('en').format(said)}.`;
  return signs.has(undefined) ? " The page's text is the same." : ' Nothing on the page changed.';
}
