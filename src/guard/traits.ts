import { type Action, type ActionDefinition, definitionOf, isActionName } from '../page/actions.js';

/** A page action, or a step that only the loop knows, such as `expect` or `done`. */
export interface AnyAction {
  action: string;
}

export function traitsOf({ action }: AnyAction): Partial<ActionDefinition> {
  return isActionName(action) ? definitionOf(action) : {};
}

export function changesPage(action: AnyAction): boolean {
  return Boolean(traitsOf(action).changesPage);
}

/** The action's fields that have this trait and a value. */
export function fieldsWith<Value = string>(
  trait: 'targets' | 'addresses' | 'paths' | 'usersOnly',
  action: AnyAction,
): [field: string, value: Value][] {
  return Object.entries(action).filter(([field, value]) => value && traitsOf(action)[trait]?.includes(field));
}

export const targetsOf = (action: AnyAction): [field: string, target: string][] => fieldsWith('targets', action);

/** The inspection that finds a target just as the action itself would. */
export function inspection(action: AnyAction, target: string): Action<'inspect'> {
  return { action: 'inspect', target, purpose: traitsOf(action).purpose };
}
