import { BrowserError } from '../errors.js';
import type { ActionData, ActionName } from './actions.js';
import { type ActionResult, renderResult } from './results.js';

/** What an action read. A dialog or a closing tab can cut it short, which for a caller who needs it is a failure. */
export function requireData<Name extends ActionName>(result: ActionResult<Name>): ActionData<Name> {
  if (result.data !== undefined) return result.data;
  throw new BrowserError(result.effects.dialog ? 'DIALOG_OPEN' : 'TAB_CLOSED', renderResult(result));
}
