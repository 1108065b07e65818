import { z } from '../../zod.js';
import type { Direction, Move } from '../injected/act/scroll.js';
import { aimAt, locate, located } from '../locate.js';
import type { Turn } from '../turn.js';
import { count, defineAction, target } from './define.js';
import { named, sentence } from './spelling.js';

/** Turns the wheel if the move needs that, and gives the distance that the pane went. */
export async function completeMove(turn: Turn, frameId: string, direction: Direction, move: Move): Promise<number> {
  if ('moved' in move) return move.moved;
  const point = await aimAt(turn, located(turn, frameId, move.wheel.over), { evenCovered: true });
  await turn.ask(() => turn.driver.wheel(point, move.wheel.by));
  // The wheel event comes with one frame, and what the page makes of it with the next.
  await turn.call(frameId, 'nextFrame');
  await turn.settle(true);
  return turn.call(frameId, 'movedSince', direction);
}

export const scroll = defineAction({
  description: 'Scroll the page, or the pane that holds a target',
  schema: z.strictObject({
    direction: z.enum(['down', 'up', 'left', 'right', 'top', 'bottom']).describe('Where to'),
    target: target.optional(),
    pixels: count('How far (default: most of a screen)'),
  }),
  positional: ['direction', 'target'],
  changesPage: true,
  model: { fields: ['direction', 'target'] },
  act: 'direction: down|up|left|right|top|bottom, target?',
  mcp: { fields: ['direction', 'target', 'pixels'] },
  phrases: [
    'scroll (?:to (?:the )?)?(?<direction>down|up|left|right|top|bottom)(?: of the page)?' +
      String.raw`(?: (?:by )?(?<pixels>\d+) pixels)?(?: in <target>)?`,
  ],
  write: ({ direction, pixels, target }) =>
    sentence(
      'scroll',
      /^(?:top|bottom)$/.test(direction) && 'to the',
      direction,
      pixels && `${pixels} pixels`,
      target && `in ${named(target)}`,
    ),
  examples: [{ direction: 'down' }, { direction: 'bottom', target: 'e20' }, { direction: 'up', pixels: 200 }],
}).handle(async (turn, { direction, target, pixels }) => {
  const element = target === undefined ? undefined : await locate(turn, target);
  let frameId = element?.frameId ?? turn.page.mainFrame;
  const scrollIn = async (id?: number): Promise<number> => {
    await turn.begin(frameId);
    const trial = id === undefined ? undefined : await turn.call(frameId, 'tryWheel', direction, id, pixels);
    if (trial && 'wheel' in trial) {
      const wheeled = await completeMove(turn, frameId, direction, trial);
      if (wheeled > 0) return wheeled;
      await turn.call(frameId, 'undoWheel');
    }
    const result = await turn.call(frameId, 'scroll', direction, id, pixels);
    if (!('frameId' in result)) return completeMove(turn, frameId, direction, result);
    frameId = result.frameId;
    return scrollIn();
  };
  const moved = await scrollIn(element?.id);
  const way = direction === 'top' ? 'up' : direction === 'bottom' ? 'down' : direction;
  turn.done = moved > 0 ? `Scrolled ${way} ${moved} px.` : `Did not scroll: there is nothing further ${way}.`;
  await turn.settle(moved > 0);
  const left = await turn.call(frameId, 'roomLeft', direction);
  if (moved === 0 && left > 1) turn.done = 'Did not scroll: the pane did not move.';
  const rest = left > 1 ? ` There is ${left} px more.` : moved > 0 ? ' That is the end.' : '';
  return { message: turn.done + rest, data: { moved, more: left > 1 }, look: moved > 0 ? 'screen' : 'changes' };
});
