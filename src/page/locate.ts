// From a target to the one element that it means, and to the point where the mouse reaches it.
import { BrowserError, hasCode } from '../errors.js';
import { capture } from './capture.js';
import { DocumentGone } from './driver.js';
import type { AimOptions } from './injected/act/aim.js';
import type { Verdict } from './injected/act/press-check.js';
import type { Purpose } from './injected/dom/find.js';
import type { Found } from './injected/dom/locate.js';
import { type ElementAddress, staleRef } from './refs.js';
import { defuse, formatElement } from './render.js';
import type { Point } from './results.js';
import { parseTarget, readsAsWords, type Target } from './target.js';
import type { Turn } from './turn.js';

const FRAME_PATIENCE_MS = 1000;
const SEEKING_MS = 15_000;

export interface Located extends ElementAddress {
  role: string;
  shown: boolean;
  awaitsScripts: boolean;
  /** As results name it: `[e5 button "Save"]`. */
  label: string;
}

export function located(turn: Turn, frameId: string, found: Found): Located {
  const { documentId, id, role, name, context, shown, awaitsScripts } = found;
  const address = { pageId: turn.page.id, frameId, documentId, id };
  const element = formatElement(turn.pages.refs.of(address), { role, name: defuse(name) });
  return {
    ...address,
    role,
    shown,
    awaitsScripts,
    label: context ? `${element} in ${JSON.stringify(defuse(context))}` : element,
  };
}

async function followRef(turn: Turn, ref: string): Promise<Located> {
  const { pageId, frameId, documentId, id } = turn.pages.refs.find(ref);
  if (pageId !== turn.page.id) throw new BrowserError('STALE_REF', `The ref ${ref} is in another tab, ${pageId}.`);
  const barred = turn.barredHost(frameId);
  if (barred)
    throw new BrowserError('NOT_ALLOWED', `${ref} is in a frame from ${barred}, which is outside the allowed domains.`);
  const found = await turn.call(frameId, 'follow', documentId, id).catch((error) => {
    if (error instanceof DocumentGone) return { stale: 'its page or frame is no longer open' };
    throw error;
  });
  if ('stale' in found) throw staleRef(ref, defuse(found.stale));
  return located(turn, frameId, found);
}

/** Asks every frame that may be read. One that is frozen or loading has no answer. */
export async function askFrames<Answer>(
  turn: Turn,
  ask: (frameId: string) => Promise<Answer>,
): Promise<[string, Answer][]> {
  const answers = turn.driver.frames().map(async ({ id, parentId }): Promise<[string, Answer][]> => {
    if (turn.barredHost(id)) return [];
    try {
      const answer = await (parentId ? turn.deadline.within(FRAME_PATIENCE_MS, () => ask(id)) : ask(id));
      return answer === undefined ? [] : [[id, answer]];
    } catch (error) {
      if (error instanceof DocumentGone && parentId) return [];
      throw error;
    }
  });
  return (await Promise.all(answers)).flat();
}

/** The best matches in all frames; of many, the first few. */
export async function search(
  turn: Turn,
  target: Exclude<Target, { kind: 'ref' }>,
  purpose?: Purpose,
): Promise<{ found: Located[]; count: number }> {
  const answers = await askFrames(turn, (frameId) => turn.call(frameId, 'search', target, purpose));
  const results = answers.flatMap(([frameId, answer]) => {
    if (answer !== 'invalid') return answer.count > 0 ? { frameId, ...answer } : [];
    const selector = target.kind === 'css' ? target.selector : '';
    throw new BrowserError(
      'INVALID_INPUT',
      `Not a valid target: ${selector}. Give a ref (e12), a CSS selector, or text=${selector}.`,
    );
  });
  const best = results.filter(({ rank }) => rank === Math.min(...results.map((result) => result.rank)));
  return {
    found: best.flatMap(({ frameId, found }) => found.map((each) => located(turn, frameId, each))),
    count: best.reduce((sum, { count }) => sum + count, 0),
  };
}

/** Looks once. */
export async function find(turn: Turn, text: string, purpose?: Purpose): Promise<Located> {
  const target = parseTarget(text);
  if (target.kind === 'ref') return followRef(turn, target.ref);
  // Reading the page is what finds its closed shadow roots, listeners and frames.
  turn.page.baseline ??= await capture(turn, { extent: 1 });
  const { found, count } = await search(turn, target, purpose);
  const position = target.kind === 'named' ? target.position : undefined;
  const element = position ? found[position - 1] : found[0];
  if (!element) {
    const advice = readsAsWords(text) ? `. For text on the page, use text=${text}` : '';
    throw new BrowserError(
      'NO_MATCH',
      target.kind === 'css' ? `selector matched no element: ${text}${advice}` : `Nothing on the page matches ${text}.`,
    );
  }
  if (count === 1 || position) return element;
  if (!element.shown) throw new BrowserError('NOT_OPERABLE', `${text} matches ${count} elements, and none is visible.`);
  const list =
    found.map(({ label }) => `\n  ${label}`).join('') +
    (count > found.length ? `\n  and ${count - found.length} more` : '');
  throw new BrowserError(
    'AMBIGUOUS_TARGET',
    `${text} matches ${count} elements. Use the ref of the one you mean:${list}`,
  );
}

/** Scrolls through virtual lists until one draws the target. `cut` means that time ran out before their end. */
async function seek(turn: Turn, text: string, purpose?: Purpose): Promise<'found' | 'absent' | 'cut'> {
  const target = parseTarget(text);
  if (target.kind !== 'named' && target.kind !== 'text') return 'absent';
  const giveUpAt = performance.now() + Math.min(SEEKING_MS, turn.deadline.leftMs / 2);
  for (const [frameId, hasLists] of await askFrames(turn, (id) => turn.call(id, 'beginSweep'))) {
    while (hasLists && (await turn.call(frameId, 'sweepOn'))) {
      const matches = await turn.call(frameId, 'search', target, purpose);
      if (matches !== 'invalid' && matches.count > 0) return 'found';
      if (performance.now() < giveUpAt) continue;
      await turn.call(frameId, 'abandonSweep');
      return 'cut';
    }
  }
  return 'absent';
}

async function withSuggestions(
  turn: Turn,
  error: BrowserError,
  text: string,
  purpose?: Purpose,
): Promise<BrowserError> {
  const target = parseTarget(text);
  if (target.kind !== 'named' && target.kind !== 'text') return error;
  const answers = await askFrames(turn, (frameId) =>
    turn.call(frameId, 'suggest', target.kind === 'text' ? target.text : target.name, purpose),
  );
  const similar = answers.flatMap(([frameId, found]) =>
    found.map((each) => `\n  ${located(turn, frameId, each).label}`),
  );
  return new BrowserError(
    'NO_MATCH',
    `${error.message} ${similar.length > 0 ? `Similar:${similar.join('')}` : 'Take a snapshot to see what is there.'}`,
  );
}

function namesRow(text: string): boolean {
  const target = parseTarget(text);
  return target.kind === 'named' && target.context !== undefined;
}

/** Tries until the target is there and `prepare` accepts it, or patience runs out. Nothing here sends input. */
export async function whenReady<Ready>(
  turn: Turn,
  text: string,
  purpose: Purpose | undefined,
  prepare: (element: Located) => Promise<Ready>,
): Promise<Ready> {
  const giveUpAt = performance.now() + Math.min(turn.patienceMs, turn.deadline.leftMs - 300);
  let sought: Awaited<ReturnType<typeof seek>> | undefined;
  for (let round = 0; ; round++) {
    try {
      return await prepare(await find(turn, text, purpose));
    } catch (error) {
      if (!(error instanceof DocumentGone || hasCode(error, 'NO_MATCH', 'NOT_OPERABLE'))) throw error;
      const isMissing = hasCode(error, 'NO_MATCH');
      // What was added since the last look may be in a closed root, or known by its listeners alone.
      if (isMissing && round % 8 === 0) await capture(turn, { extent: 'same' });
      if (isMissing && round === 0) continue;
      const isLate = performance.now() >= giveUpAt;
      // A target that names its row is sought at once. Any other is more likely still to come.
      if (isMissing && !sought && turn.patienceMs > 0 && (isLate || namesRow(text))) {
        sought = await seek(turn, text, purpose);
        if (sought === 'found') continue;
      }
      if (isMissing && sought === 'cut')
        throw new BrowserError(
          'NO_MATCH',
          `${error.message} A list was too long to look through. Filter it, or scroll nearer.`,
        );
      if (isLate) throw isMissing ? await withSuggestions(turn, error, text, purpose) : error;
    }
    await turn.acrossNavigation(() => turn.call(turn.page.mainFrame, 'nextChange'));
  }
}

export function locate(turn: Turn, text: string, purpose?: Purpose): Promise<Located> {
  return whenReady(turn, text, purpose, async (element) => element);
}

export function refuse(element: Located, why: string): BrowserError {
  return new BrowserError('NOT_OPERABLE', `${element.label} ${defuse(why)}`);
}

/** Brings the element within reach through every frame around it, and gives the point in the main viewport. */
export async function aimAt(
  turn: Turn,
  element: Located,
  options: AimOptions & { forKeys?: boolean } = {},
): Promise<Point> {
  const [own = element.frameId, ...ancestors] = turn.page.chainOf(element.frameId);
  let aim = await turn.call(own, 'aim', element.id, options);
  let child = own;
  for (const frameId of ancestors) {
    if ('blocked' in aim) break;
    await turn.ask(() => turn.driver.reveal(frameId));
    aim = await turn.call(frameId, 'aimThrough', child, aim.point, options.guard ?? false);
    child = frameId;
  }
  if ('blocked' in aim) {
    if (options.guard) await takeVerdicts(turn, element);
    // The next attempt finds out whether the cover has gone.
    const restAt = aim.restAt && !turn.hasMovedAside && (await liftPoint(turn, own, aim.restAt));
    turn.hasMovedAside ||= Boolean(restAt);
    if (restAt) await turn.ask(() => turn.driver.hover(restAt));
    const { code, message } = refuse(element, aim.blocked);
    throw new BrowserError(
      code,
      aim.cover ? `${message} In the way: ${located(turn, own, aim.cover).label}.` : message,
    );
  }
  // The browser routes the mouse to frames by what was last drawn.
  if (ancestors.length > 0 && !options.forKeys)
    await Promise.all([own, ...ancestors].map((frameId) => turn.call(frameId, 'nextFrame')));
  return aim.point;
}

/** Where a point of a frame lies in the main viewport, without scrolling. */
export async function liftPoint(turn: Turn, frameId: string, point: Point): Promise<Point> {
  const [, parent] = turn.page.chainOf(frameId);
  if (!parent) return point;
  await turn.ask(() => turn.driver.reveal(parent));
  return liftPoint(turn, parent, (await turn.call(parent, 'liftPoint', frameId, point)) ?? point);
}

/** Lifts the guards, and gives their verdicts from the element's frame outwards. */
export function takeVerdicts(turn: Turn, { frameId }: Located, keepMiss = false): Promise<Verdict[]> {
  return Promise.all(turn.page.chainOf(frameId).map((each) => turn.call(each, 'takeVerdict', keepMiss)));
}

export function operable(
  turn: Turn,
  text: string,
  purpose: Purpose,
  options?: Parameters<typeof aimAt>[2],
): Promise<{ element: Located; point: Point }> {
  return whenReady(turn, text, purpose, async (element) => ({ element, point: await aimAt(turn, element, options) }));
}
