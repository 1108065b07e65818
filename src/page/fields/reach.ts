// Gets hold of a control that the page may hide behind what it draws for it, or has yet to bring to life.
import { hasCode } from '../../errors.js';
import type { Purpose } from '../injected/dom/find.js';
import { aimAt, type Located, located, whenReady } from '../locate.js';
import type { Turn } from '../turn.js';

/** Makes sure that a person could reach the control, and gives it or what is drawn in its place. */
export async function reachField(turn: Turn, element: Located): Promise<Located> {
  try {
    await aimAt(turn, element, { forKeys: true });
    return element;
  } catch (error) {
    const found = hasCode(error, 'NOT_OPERABLE') && (await turn.call(element.frameId, 'standInFor', element.id));
    if (!found) throw error;
    const standIn = located(turn, element.frameId, found);
    await aimAt(turn, standIn, { forKeys: true });
    return standIn;
  }
}

/** As `whenReady`, but first waits for a script that is still on its way: it would reset the control when it runs. */
export async function whenAlive<Ready>(
  turn: Turn,
  target: string,
  purpose: Purpose,
  prepare: (element: Located) => Promise<Ready>,
): Promise<Ready> {
  const first = await whenReady(turn, target, purpose, async (element) =>
    element.awaitsScripts ? { frameId: element.frameId } : { ready: await prepare(element) },
  );
  if ('ready' in first) return first.ready as Ready;
  await turn.acrossNavigation(() => turn.call(first.frameId, 'scriptsLoaded', turn.deadline.leftMs / 2));
  return whenReady(turn, target, purpose, prepare);
}
