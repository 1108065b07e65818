// The mouse, for all actions: clicks that are checked, and buttons and keys that are held.
import { BrowserError } from '../errors.js';
import { type ClickInput, DocumentGone } from './driver.js';
import type { Verdict } from './injected/act/press-check.js';
import { aimAt, type Located, refuse, takeVerdicts } from './locate.js';
import { PROMPT_IN_THE_WAY } from './notices.js';
import type { Point } from './results.js';
import type { Turn } from './turn.js';

export interface ClickStyle extends Omit<ClickInput, keyof Point> {
  /** Milliseconds between press and release. */
  hold?: number;
}

const PLAIN_CLICK: ClickStyle = { button: 'left', count: 1, modifiers: [] };

/** Lets go even after a timeout or a dialog, when the turn sends nothing more and the page may not answer. */
async function letGo(turn: Turn, released: Promise<void>): Promise<void> {
  released.catch(() => {});
  await turn.ask(() => released);
}

export async function holdingKeys<Value>(turn: Turn, keys: string[], work: () => Promise<Value>): Promise<Value> {
  const [key, ...others] = keys;
  if (key === undefined) return work();
  try {
    await turn.ask(() => turn.driver.holdKey(key, true));
    return await holdingKeys(turn, others, work);
  } finally {
    await letGo(turn, turn.driver.holdKey(key, false));
  }
}

/** Presses at a point, and releases wherever `work` leaves the mouse. */
export async function holdingButton<Value>(
  turn: Turn,
  done: string,
  { button, x, y }: Point & Pick<ClickInput, 'button'>,
  work: () => Promise<Value>,
): Promise<Value> {
  await turn.ask(() => turn.driver.hover({ x, y }));
  try {
    await turn.send(done, () => turn.driver.holdButton(button, true));
    return await work();
  } finally {
    await letGo(turn, turn.driver.holdButton(button, false));
  }
}

export async function sendClick(turn: Turn, done: string, point: Point, { hold, ...style }: ClickStyle): Promise<void> {
  if (!hold) return turn.send(done, () => turn.driver.click({ ...point, ...style }));
  const press = { ...point, button: style.button };
  return holdingKeys(turn, style.modifiers, () => holdingButton(turn, done, press, () => turn.deadline.pause(hold)));
}

/** From the element's frame outwards. A page that navigated has had its click. */
export function verdictsOn(turn: Turn, element: Located, keepMiss = false): Promise<Verdict[]> {
  return turn
    .loading('the page', () => takeVerdicts(turn, element, keepMiss))
    .catch((error) => (error instanceof DocumentGone ? ['hit'] : Promise.reject(error)));
}

/** Throws unless the press hit. A miss was kept from the page, so it does not count as input, and may be tried again. */
export function checkPress(turn: Turn, element: Located, verdicts: Verdict[], doneBefore: string | undefined): void {
  if (verdicts[0] !== 'missed' && verdicts[0] !== 'unseen') return;
  if (!verdicts.includes('missed'))
    throw new BrowserError('NOT_APPLIED', `The mouse did not reach ${element.label}. ${PROMPT_IN_THE_WAY}`);
  turn.done = doneBefore;
  throw refuse(element, 'moves, or gets covered, as the mouse comes near. Try again when the page is still.');
}

/** One attempt, for `whenReady` to repeat. The verdict tells whether the release reached the element too. */
export async function clickOn(
  turn: Turn,
  element: Located,
  done: string,
  style = PLAIN_CLICK,
  offset?: Point,
): Promise<{ point: Point; verdict: Verdict }> {
  const point = await aimAt(turn, element, { offset, guard: true });
  await turn.begin(element.frameId);
  const doneBefore = turn.done;
  await sendClick(turn, done, point, style);
  const verdicts = await verdictsOn(turn, element);
  checkPress(turn, element, verdicts, doneBefore);
  return { point, verdict: verdicts[0] as Verdict };
}

export async function checkInViewport(turn: Turn, points: Point[]): Promise<void> {
  const { width, height } = await turn.call(turn.page.mainFrame, 'viewport');
  const outside = points.find(({ x, y }) => x < 0 || y < 0 || x >= width || y >= height);
  if (!outside) return;
  throw new BrowserError(
    'INVALID_INPUT',
    `${Math.round(outside.x)}, ${Math.round(outside.y)} is outside the viewport, which is ${width} by ${height}. Scroll first.`,
  );
}
