import { BrowserError, outcomeUnknown } from '../../errors.js';
import { z } from '../../zod.js';
import { operable, whenReady } from '../locate.js';
import { type ClickStyle, checkInViewport, clickOn, holdingKeys, sendClick } from '../mouse.js';
import type { Point } from '../results.js';
import type { Turn } from '../turn.js';
import { count, defineAction, flag, target } from './define.js';
import { AT, HOLDING, holdTime, modifiers, placed, position, spellAt, spellHolding } from './pointer-fields.js';
import { named, sentence } from './spelling.js';

const WHEEL_NOTCH = 120;
const WAYS = { down: [0, 1], up: [0, -1], left: [-1, 0], right: [1, 0] } as const;

const pointOf = ({ x, y }: Partial<Point>): Point | undefined =>
  x === undefined || y === undefined ? undefined : { x, y };

/** Begins the action at a target, at a position in it, or at a position in the viewport. */
async function beginAt(
  turn: Turn,
  args: Partial<Point> & { target?: string },
): Promise<{ point: Point; place: string }> {
  const offset = pointOf(args);
  if (args.target === undefined) {
    await checkInViewport(turn, [offset as Point]);
    await turn.begin(turn.page.mainFrame);
    return { point: offset as Point, place: `${args.x}, ${args.y}` };
  }
  const { element, point } = await operable(turn, args.target, 'click', { evenDisabled: true, offset });
  await turn.begin(element.frameId);
  return { point, place: element.label };
}

export const click = defineAction({
  description: 'Click an element or a position',
  schema: placed(
    z.strictObject({
      target: target.optional(),
      double: flag('Double-click'),
      right: flag('Use the right button'),
      hold: holdTime('Keep the button down for this many milliseconds'),
      modifiers,
      ...position,
    }),
  ).refine(({ double, hold }) => !(double && hold), 'a double-click cannot be held'),
  positional: ['target'],
  changesPage: true,
  purpose: 'click',
  unchecked: true,
  model: { fields: ['target', 'double', 'right', 'x', 'y'], hint: 'A target, or x,y on a screenshot' },
  act: 'target, double?, right?',
  mcp: { fields: ['target', 'double', 'right', 'modifiers', 'x', 'y'], moreFields: { pointer: ['hold'] } },
  phrases: [
    String.raw`(?<double>double[- ])?(?<right>right[- ])?click(?: (?:on )?<target>)??${AT}(?: for (?<hold>\d+) ms)?${HOLDING}`,
  ],
  write: ({ target, double, right, x, y, hold, modifiers }) =>
    sentence(
      `${double ? 'double-' : ''}${right ? 'right-' : ''}click`,
      target && named(target),
      spellAt(x, y),
      hold && `for ${hold} ms`,
      spellHolding(modifiers),
    ),
  examples: [
    { target: 'e12' },
    { target: 'text=Sign in' },
    { target: '#row-3', double: true },
    { target: 'e7', modifiers: ['Control', 'Shift'] },
    { target: 'e9', hold: 800 },
    { x: 320, y: 200 },
  ],
}).handle<Point>(async (turn, { target, double, right, hold, modifiers = [], ...at }) => {
  const style: ClickStyle = { button: right ? 'right' : 'left', count: double ? 2 : 1, modifiers, hold };
  const verb = hold ? 'Pressed and held' : double ? 'Double-clicked' : right ? 'Right-clicked' : 'Clicked';
  if (target === undefined) {
    const { point, place } = await beginAt(turn, at);
    await sendClick(turn, `${verb} at ${place}.`, point, style);
    await turn.settle();
    return { message: turn.done as string, data: point };
  }
  const { point, verdict, label } = await whenReady(turn, target, 'click', async (element) => {
    if (element.role === 'file') throw new BrowserError('NOT_APPLIED', `${element.label} asks for files. Use upload.`);
    return { ...(await clickOn(turn, element, `${verb} ${element.label}.`, style, pointOf(at))), label: element.label };
  });
  await turn.settle();
  if (hold || verdict === 'hit') return { message: turn.done as string, data: point };
  if (verdict === 'slipped') throw outcomeUnknown(`${label} got the press, but moved away before the release.`);
  turn.doubt = `${label} got the press, but was covered or replaced before the release.`;
  return { message: `Pressed ${label}. It was covered or gone before the release.`, data: point };
});

export const hover = defineAction({
  description: 'Move the mouse over a target',
  schema: placed(z.strictObject({ target: target.optional(), ...position })),
  positional: ['target'],
  changesPage: true,
  unchecked: true,
  model: { fields: ['target'] },
  act: 'target',
  mcp: { fields: ['target'], moreFields: { pointer: ['x', 'y'] } },
  phrases: [`hover(?: (?:over |on )?<target>)??${AT}`],
  write: ({ target, x, y }) => sentence('hover', target && named(target), spellAt(x, y)),
  examples: [{ target: 'e8' }, { target: 'text=Products' }, { target: 'canvas', x: 120, y: 40 }],
}).handle(async (turn, args) => {
  const { point, place } = await beginAt(turn, args);
  const message = `Hovering over ${place}.`;
  await turn.send(message, () => turn.driver.hover(point));
  await turn.settle();
  return { message };
});

export const wheel = defineAction({
  description: 'Turn the mouse wheel over an element or a position, as to zoom a map or a canvas',
  schema: placed(
    z.strictObject({
      direction: z.enum(['down', 'up', 'left', 'right']).describe('Which way'),
      target: target.optional(),
      pixels: count(`How far (default ${WHEEL_NOTCH}, one notch)`),
      modifiers,
      ...position,
    }),
  ),
  positional: ['direction', 'target'],
  changesPage: true,
  unchecked: true,
  model: 'unlisted',
  phrases: [
    String.raw`wheel (?<direction>down|up|left|right)(?: (?<pixels>\d+) pixels)?(?: over <target>)??${AT}${HOLDING}`,
  ],
  write: ({ direction, pixels, target, x, y, modifiers }) =>
    sentence(
      'wheel',
      direction,
      pixels && `${pixels} pixels`,
      target && `over ${named(target)}`,
      spellAt(x, y),
      spellHolding(modifiers),
    ),
  examples: [
    { direction: 'up', target: '#map' },
    { direction: 'down', target: 'canvas', pixels: 300, modifiers: ['Control'] },
  ],
}).handle(async (turn, { direction, pixels = WHEEL_NOTCH, modifiers = [], ...args }) => {
  const { point, place } = await beginAt(turn, args);
  const [across, down] = WAYS[direction];
  const message = `Turned the wheel ${direction} over ${place}.`;
  const by = { x: across * pixels, y: down * pixels };
  await holdingKeys(turn, modifiers, () => turn.send(message, () => turn.driver.wheel(point, by)));
  // The wheel event comes with one frame, and what the page makes of it with the next.
  await turn.call(turn.page.mainFrame, 'nextFrame');
  await turn.settle(true);
  return { message };
});
