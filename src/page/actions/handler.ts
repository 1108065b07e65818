import type { ActionArgs, ActionName } from '../actions.js';
import type { ActionData } from '../results.js';
import type { Turn } from '../turn.js';

export type Outcome<Name extends ActionName> = {
  message: string;
  /** What the result shows of the page. By default, the changes if the action changes the page, else nothing. */
  look?: 'changes' | 'screen' | 'none';
} & (ActionData<Name> extends undefined ? { data?: undefined } : { data: ActionData<Name> });

export type Handler<Name extends ActionName> = (turn: Turn, args: ActionArgs<Name>) => Promise<Outcome<Name>>;
