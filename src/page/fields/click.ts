import { hasCode } from '../../errors.js';
import { type Located, located, refuse } from '../locate.js';
import { clickOn } from '../mouse.js';
import type { Turn } from '../turn.js';

/**
 * Clicks an element that the action itself found, in the frame of `near`. It goes by the node and not by a ref: a
 * dropdown's name and row change with each choice.
 */
export async function clickFound(turn: Turn, near: Located, id: number, done: string, count: 1 | 2 = 1): Promise<void> {
  const giveUpAt = performance.now() + turn.patienceMs;
  for (;;) {
    try {
      const found = await turn.call(near.frameId, 'presentPinned', id);
      if (!found) throw refuse(near, 'changed before it could be clicked. Try again when the page is still.');
      await clickOn(turn, located(turn, near.frameId, found), done, { button: 'left', count, modifiers: [] });
      return;
    } catch (error) {
      if (!hasCode(error, 'NOT_OPERABLE') || performance.now() >= giveUpAt) throw error;
    }
    await turn.call(near.frameId, 'nextChange');
  }
}
