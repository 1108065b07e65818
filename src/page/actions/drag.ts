import { BrowserError, outcomeUnknown } from '../../errors.js';
import { z } from '../../zod.js';
import { framesOf, type Gesture, sendDrag } from '../drag-gesture.js';
import { DocumentGone } from '../driver.js';
import type { DragReport } from '../injected/act/drag.js';
import { aimAt, type Located, refuse, whenReady } from '../locate.js';
import type { Point } from '../results.js';
import type { Turn } from '../turn.js';
import { defineAction, target } from './define.js';
import { HOLDING, holdTime, KEYS_TO_HOLD, spellHolding } from './pointer-fields.js';
import { NUMBER, named, quoted, sentence } from './spelling.js';

const MAX_WAYPOINTS = 500;
const PAIR = `-?${NUMBER}, ?-?${NUMBER}`;
const pair = z.string().refine((text) => new RegExp(`^${PAIR}$`).test(text), 'give two numbers, such as 20,30');

function pointOf(text: string): Point {
  const [x = 0, y = 0] = text.split(',').map(Number);
  return { x, y };
}

/** A drop zone may be a mere outline, or lie under something until the drag is on, so it need only be shown. */
function locateShown(turn: Turn, text: string): Promise<Located> {
  return whenReady(turn, text, 'click', async (element) => {
    if (!element.shown) throw refuse(element, 'is not visible. Open the menu, tab or section that holds it.');
    await aimAt(turn, element, { evenCovered: true });
    return element;
  });
}

function judge(turn: Turn, reports: DragReport[], { source, destination }: Gesture): void {
  const any = (fact: keyof DragReport): boolean => reports.some((report) => report[fact]);
  if (any('unfinished') && !any('dropped'))
    throw new BrowserError(
      'UNSUPPORTED',
      'This browser began an HTML drag, but cannot be made to drop it. Use Chromium.',
    );
  // A stroke or an offset has no goal to check. Like a click, it succeeds when the page gets it.
  if (!destination || source.role === 'canvas') return;
  const what = `${source.label} onto ${destination.label}`;
  const strayedTo = reports[0]?.strayedTo;
  if (strayedTo) throw new BrowserError('NOT_APPLIED', `The drag of ${what} left it at place ${strayedTo} instead.`);
  const hasSent = ['request', 'message'].some((sign) => turn.watch?.signs.has(sign));
  // A sortable list accepts the drop of an item that it has not moved.
  if (any('changed') || (any('delivered') && hasSent) || (any('dropped') && !any('isList'))) return;
  if (hasSent || turn.watch?.signs.has('canvas') || destination.role === 'canvas')
    throw outcomeUnknown(`The page shows no lasting effect of the drag of ${what}.`);
  const fault = any('responded') ? `Nothing moved in the drag of ${what}.` : `The page ignored the drag of ${what}.`;
  throw new BrowserError('NOT_APPLIED', `${fault} Drag by its handle, or onto a drop zone.`);
}

export const drag = defineAction({
  description: 'Drag to a target, along a path or by an offset',
  schema: z
    .strictObject({
      from: target,
      to: target.optional(),
      start: pair.optional().describe("Press here: pixels from the first target's top left corner"),
      via: z
        .array(pair)
        .min(1)
        .max(MAX_WAYPOINTS)
        .optional()
        .describe('Pass through these positions in the first target'),
      end: pair.optional().describe('Release here: a position in the second target, or else in the first'),
      by: pair.optional().describe('Release this far from the press'),
      hold: holdTime('Wait this many milliseconds between pressing and moving'),
      modifiers: z
        .array(z.enum([...KEYS_TO_HOLD, 'Space']))
        .optional()
        .describe('Keys to hold'),
    })
    .refine(({ to, end, by }) => Boolean(to ?? end) !== Boolean(by), 'give a second target, a position or an offset'),
  positional: ['from', 'to'],
  changesPage: true,
  unchecked: true,
  model: { fields: ['from', 'to', 'by'], hint: 'To a target, or by "dx,dy"' },
  act: 'from, to',
  mcp: { fields: ['from', 'to'], moreFields: { pointer: ['by'] } },
  phrases: [' (?:on)?to <to>', ` by (?<by>${PAIR})`, ''].map(
    (way) =>
      `drag <from>(?: at (?<start>${PAIR}))?(?: via <via>)?${way}(?: ending at (?<end>${PAIR}))?` +
      String.raw`(?: after (?<hold>\d+) ms)?${HOLDING}`,
  ),
  write: ({ from, to, start, via, end, by, hold, modifiers }) =>
    sentence(
      `drag ${named(from)}`,
      start && `at ${start}`,
      via && `via ${quoted(via)}`,
      by && `by ${by}`,
      to && `to ${named(to)}`,
      end && `ending at ${end}`,
      hold && `after ${hold} ms`,
      spellHolding(modifiers),
    ),
}).handle(async (turn, { from, to, via = [], hold, modifiers: keys = [], ...pairs }) => {
  const destination = to === undefined ? undefined : await locateShown(turn, to);
  const [start, end, by] = [pairs.start, pairs.end, pairs.by].map((text) => (text ? pointOf(text) : undefined));
  const where = destination ? `onto ${destination.label}` : by ? `by ${pairs.by}` : `to ${pairs.end}`;
  const gesture = await whenReady(turn, from, 'click', async (source) => {
    const attempt = { source, destination, start, via: via.map(pointOf), end, by, hold, keys };
    await sendDrag(turn, attempt, `Dragged ${source.label} ${where}.`).catch((error) => {
      // `whenReady` repeats what loses its document, which must not happen once the button has gone down.
      throw error instanceof DocumentGone && turn.hasSentInput
        ? outcomeUnknown('The page navigated during the drag.')
        : error;
    });
    return attempt;
  });
  await turn.settle(true);
  const frames = framesOf(gesture);
  if (!frames.some((frameId) => turn.watch?.hasLeft(frameId)))
    judge(turn, await Promise.all(frames.map((frameId) => turn.call(frameId, 'dragReport'))), gesture);
  return { message: turn.done as string };
});
