import { BrowserError } from '../../errors.js';
import { z } from '../../zod.js';
import { type ClickInput, DocumentGone } from '../driver.js';
import type { Direction, Move } from '../injected/act/scroll.js';
import { aimAt, type Located, locate, located, operable, refuse, takeVerdicts, whenReady } from '../locate.js';
import type { Point } from '../results.js';
import type { Turn } from '../turn.js';
import { count, defineAction, flag, target } from './define.js';
import { NUMBER, named, sentence } from './spelling.js';

type ClickStyle = Omit<ClickInput, keyof Point>;
const PLAIN_CLICK: ClickStyle = { button: 'left', count: 1, modifiers: [] };

/** One attempt, for `whenReady` to repeat: a click that would have missed is kept from the page, so it does not count. */
export async function clickOn(
  turn: Turn,
  element: Located,
  done: string,
  style = PLAIN_CLICK,
  offset?: Point,
): Promise<Point> {
  const point = await aimAt(turn, element, { offset, guard: true });
  await turn.begin(element.frameId);
  const doneBefore = turn.done;
  await turn.send(done, () => turn.driver.click({ ...point, ...style }));
  const verdicts = await turn
    .loading('the page', () => takeVerdicts(turn, element))
    .catch((error) => {
      if (error instanceof DocumentGone) return ['hit'];
      throw error;
    });
  if (verdicts[0] === 'hit') return point;
  if (!verdicts.includes('missed'))
    throw new BrowserError('NOT_APPLIED', `The click did not reach ${element.label}. Something may lie over it.`);
  turn.done = doneBefore;
  throw refuse(element, 'moves, or gets covered, as the mouse comes near. Try again when the page is still.');
}

export const click = defineAction({
  description: 'Click an element or a position',
  schema: z
    .strictObject({
      target: target.optional(),
      double: flag('Double-click'),
      right: flag('Use the right button'),
      modifiers: z
        .array(z.enum(['Alt', 'Control', 'Meta', 'Shift']))
        .optional()
        .describe('Keys to hold'),
      x: z.number().nonnegative().optional().describe("Pixels from the viewport's left edge, or the target's"),
      y: z.number().nonnegative().optional().describe("Pixels from the viewport's top edge, or the target's"),
    })
    .refine(({ x, y }) => (x === undefined) === (y === undefined), 'give both x and y')
    .refine(({ target, x }) => target !== undefined || x !== undefined, 'give a target, or x and y'),
  positional: ['target'],
  changesPage: true,
  purpose: 'click',
  unchecked: true,
  model: { fields: ['target', 'double', 'right', 'x', 'y'], hint: 'A target, or x,y on a screenshot' },
  act: 'target, double?, right?',
  mcp: { fields: ['target', 'double', 'right', 'modifiers', 'x', 'y'] },
  phrases: [
    `(?<double>double[- ])?(?<right>right[- ])?click(?: (?:on )?<target>)??(?: at (?<x>${NUMBER}), ?(?<y>${NUMBER}))?` +
      String.raw`(?: holding (?<modifiers>(?:\+?(?:Alt|Control|Meta|Shift))+))?`,
  ],
  write: ({ target, double, right, x, y, modifiers }) =>
    sentence(
      `${double ? 'double-' : ''}${right ? 'right-' : ''}click`,
      target && named(target),
      x !== undefined && `at ${x},${y}`,
      modifiers?.length && `holding ${modifiers.join('+')}`,
    ),
  examples: [
    { target: 'e12' },
    { target: 'text=Sign in' },
    { target: '#row-3', double: true },
    { target: 'e7', modifiers: ['Control', 'Shift'] },
    { x: 320, y: 200 },
  ],
}).handle<Point>(async (turn, { target, double, right, modifiers = [], x, y }) => {
  const style: ClickStyle = { button: right ? 'right' : 'left', count: double ? 2 : 1, modifiers };
  const verb = double ? 'Double-clicked' : right ? 'Right-clicked' : 'Clicked';
  const position = x === undefined || y === undefined ? undefined : { x, y };
  const data = target
    ? await whenReady(turn, target, 'click', (element) => {
        if (element.role === 'file')
          throw new BrowserError('NOT_APPLIED', `${element.label} asks for files. Use upload.`);
        return clickOn(turn, element, `${verb} ${element.label}.`, style, position);
      })
    : await clickAt(turn, position as Point, style, verb);
  await turn.settle();
  return { message: turn.done as string, data };
});

async function clickAt(turn: Turn, point: Point, style: ClickStyle, verb: string): Promise<Point> {
  const { width, height } = await turn.call(turn.page.mainFrame, 'viewport');
  if (point.x >= width || point.y >= height) {
    throw new BrowserError(
      'INVALID_INPUT',
      `${point.x}, ${point.y} is outside the viewport, which is ${width} by ${height}. Scroll first.`,
    );
  }
  await turn.begin(turn.page.mainFrame);
  await turn.send(`${verb} at ${point.x}, ${point.y}.`, () => turn.driver.click({ ...point, ...style }));
  return point;
}

export const hover = defineAction({
  description: 'Move the mouse over an element',
  schema: z.strictObject({ target }),
  positional: ['target'],
  changesPage: true,
  unchecked: true,
  model: { fields: ['target'] },
  act: 'target',
  mcp: { fields: ['target'] },
  phrases: ['hover (?:over |on )?<target>'],
  write: ({ target }) => `hover ${named(target)}`,
  examples: [{ target: 'e8' }, { target: 'text=Products' }],
}).handle(async (turn, { target }) => {
  const { element, point } = await operable(turn, target, 'click', { evenDisabled: true });
  const message = `Hovering over ${element.label}.`;
  await turn.begin(element.frameId);
  await turn.send(message, () => turn.driver.hover(point));
  await turn.settle();
  return { message };
});

export const drag = defineAction({
  description: 'Drag one element onto another',
  schema: z.strictObject({ from: target, to: target }),
  positional: ['from', 'to'],
  changesPage: true,
  model: { fields: ['from', 'to'] },
  act: 'from, to',
  mcp: { fields: ['from', 'to'] },
  phrases: ['drag <from> (?:on)?to <to>'],
  write: ({ from, to }) => `drag ${named(from)} to ${named(to)}`,
  examples: [{ from: 'e4', to: 'e9' }],
}).handle(async (turn, { from, to }) => {
  const { element: destination } = await operable(turn, to, 'click');
  const { element: source, point: start } = await operable(turn, from, 'click');
  const message = `Dragged ${source.label} onto ${destination.label}.`;
  await turn.call(destination.frameId, 'takeDropped');
  await turn.begin(destination.frameId);
  if (source.frameId !== destination.frameId) await turn.begin(source.frameId);
  // Once the drag is on, a ghost or a drop zone may cover the destination, and that is as it should be.
  const dropPoint = (): Promise<Point> => aimAt(turn, destination, { evenCovered: true });
  await turn.send(message, () => turn.driver.drag(start, dropPoint));
  await turn.settle();
  const dropped = Boolean(turn.watch?.commit) || (await turn.call(destination.frameId, 'takeDropped'));
  if (dropped || turn.watch?.changed || source.role === 'canvas' || source.role === 'slider') return { message };
  throw new BrowserError(
    'NOT_APPLIED',
    `The page ignored the drag of ${source.label} onto ${destination.label}. Drag by its handle, or onto a drop zone.`,
  );
});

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
