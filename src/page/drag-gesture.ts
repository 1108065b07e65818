// The mouse's part in a drag: press, move as libraries expect a hand to, and release.
import { hasCode } from '../errors.js';
import { aimAt, type Located, liftPoint } from './locate.js';
import { checkInViewport, checkPress, holdingButton, holdingKeys, verdictsOn } from './mouse.js';
import type { Point } from './results.js';
import type { Turn } from './turn.js';

/** Libraries begin a drag after a few pixels, and some only take note of the move that crosses their threshold. */
const FIRST_MOVES = [2, 12];
const STEPS = 4;
/** Some begin only after the button has been held for a while, which they measure with a timer. */
const PRESS_DELAY_CAP_MS = 1000;

/** Positions count from the source's top left corner, and `end` from the destination's if there is one. */
export interface Gesture {
  source: Located;
  destination?: Located;
  start?: Point;
  via: Point[];
  end?: Point;
  by?: Point;
  hold?: number;
  keys: string[];
}

/** A place to move to. It is asked for at each step, since the page may move it. */
type Waypoint = (mayScroll: boolean) => Promise<Point>;

export function framesOf({ source, destination = source }: Gesture): string[] {
  return [...new Set([source.frameId, destination.frameId])];
}

async function pathOf(turn: Turn, { source, destination, via, end, by }: Gesture, pressAt: Point): Promise<Waypoint[]> {
  const positions = end && !destination ? [...via, end] : via;
  const points = await Promise.all(positions.map((offset) => aimAt(turn, source, { offset, evenCovered: true })));
  if (by) points.push({ x: pressAt.x + by.x, y: pressAt.y + by.y });
  await checkInViewport(turn, points);
  const fixed = points.map(
    (point): Waypoint =>
      async () =>
        point,
  );
  if (!destination) return fixed;
  const { frameId } = destination;
  const toDestination: Waypoint = async (mayScroll) => {
    // This scrolls the frames around it. That what is being dragged lies over them is as it should be.
    if (mayScroll && frameId !== turn.page.mainFrame)
      await aimAt(turn, destination, { evenCovered: true }).catch(
        (error) => hasCode(error, 'NOT_OPERABLE') || Promise.reject(error),
      );
    const point = await turn.call(frameId, 'dropPoint', end, mayScroll);
    return point ? liftPoint(turn, frameId, point) : pressAt;
  };
  return [...fixed, toDestination];
}

async function moveAlong(turn: Turn, frameId: string, start: Point, path: Waypoint[]): Promise<Point> {
  let at = start;
  const move = async (to: Point, share: number): Promise<void> => {
    at = { x: at.x + (to.x - at.x) * share, y: at.y + (to.y - at.y) * share };
    await turn.ask(() => turn.driver.hover(at));
    await turn.call(frameId, 'nextFrame');
  };
  for (const [index, waypoint] of path.entries()) {
    for (const pixels of index === 0 ? FIRST_MOVES : []) {
      // Scrolling now would take the source from under the mouse before the drag has begun.
      const to = await waypoint(false);
      await move(to, Math.min(pixels / Math.hypot(to.x - at.x, to.y - at.y), 1));
    }
    const steps = index === path.length - 1 ? STEPS : 1;
    for (let left = steps; left > 0; left--) await move(await waypoint(true), 1 / left);
  }
  return at;
}

/** A list ignores moves while it animates, so the last one is sent again when it has stopped. */
async function dwell(turn: Turn, frameId: string, at: Point): Promise<void> {
  await turn.call(frameId, 'rest');
  for (const x of [at.x + 1, at.x]) await turn.ask(() => turn.driver.hover({ ...at, x }));
  await turn.call(frameId, 'rest');
}

/** One attempt, for `whenReady` to repeat if the press would have missed. */
export async function sendDrag(turn: Turn, gesture: Gesture, done: string): Promise<void> {
  const { source, destination, start: offset, hold, keys } = gesture;
  const pressAt = await aimAt(turn, source, { offset });
  const path = await pathOf(turn, gesture, pressAt);
  for (const frameId of framesOf(gesture)) await turn.begin(frameId);
  // What hovering alone brings about, such as a handle that appears, is no effect of the drag.
  await turn.ask(() => turn.driver.hover(pressAt));
  await turn.call(source.frameId, 'nextFrame');
  for (const frameId of framesOf(gesture)) {
    const [sourceId, destinationId] = [source, destination].map((it) => (it?.frameId === frameId ? it.id : undefined));
    await turn.call(frameId, 'watchDrag', sourceId, destinationId);
  }
  const press = await aimAt(turn, source, { offset, guard: true });
  const verdicts = await holdingKeys(turn, keys, () =>
    holdingButton(turn, done, { ...press, button: 'left' }, async () => {
      const found = await verdictsOn(turn, source, true);
      if (found[0] !== 'hit') return found;
      await (hold ? turn.deadline.pause(hold) : turn.call(source.frameId, 'breathe', PRESS_DELAY_CAP_MS));
      const at = await moveAlong(turn, source.frameId, press, path);
      if (destination) await dwell(turn, destination.frameId, at);
      return found;
    }),
  );
  if (verdicts[0] !== 'hit') await verdictsOn(turn, source);
  checkPress(turn, source, verdicts, undefined);
}
