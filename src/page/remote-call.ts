// One action's call to a tab that lives in another process: the daemon, or the extension.
import { settlesWithin, unlessAborted } from '../deadline.js';
import { afterInput, BrowserError } from '../errors.js';
import { definitionOf, isActionName } from './actions.js';

/** How long the far end has to say whether a cancelled action had sent its input. */
const CANCEL_PATIENCE_MS = 1000;
/** These change what the tab shows, but send the page no input. */
const MOVES = ['navigate', 'back', 'forward', 'refresh', 'scroll', 'viewport', 'tabs'];

export function sendsInput(action: string): boolean {
  return isActionName(action) && Boolean(definitionOf(action).changesPage) && !MOVES.includes(action);
}

/** What it means for this action that its answer will never come: only the far end knew whether input went out. */
export function unanswered(action: string, why: unknown): BrowserError {
  return sendsInput(action) ? afterInput(why) : BrowserError.from(why);
}

/** Waits for the far end's answer. When the signal aborts, it passes that on and still waits a moment for the answer. */
export async function answerTo<Answer>(
  action: string,
  answer: Promise<Answer>,
  signal: AbortSignal | undefined,
  cancel?: () => void,
): Promise<Answer> {
  try {
    return await unlessAborted(answer, signal);
  } catch (error) {
    if (!signal?.aborted) throw error;
    cancel?.();
    if (sendsInput(action) && (await settlesWithin(answer, CANCEL_PATIENCE_MS))) return answer;
    throw unanswered(action, error);
  }
}
