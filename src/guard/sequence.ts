// The one rule for when actions that a model sent together must stop, so that it can see the page first.
import { hasCode } from '../errors.js';
import type { Action } from '../page/actions.js';
import type { Effects, ElementInfo } from '../page/results.js';
import { parseTarget } from '../page/target.js';
import { type AnyAction, changesPage, fieldsWith, inspection, targetsOf, traitsOf } from './traits.js';

/** Carries out one action. It gives the action's effects, or a reason of its own to stop. */
export type Take<Each> = (action: Each, index: number) => Promise<Effects | string>;
type Look = (inspect: Action<'inspect'>) => Promise<{ data: ElementInfo }>;

const targetOf = (action: AnyAction): string | undefined => targetsOf(action)[0]?.[1];
const isRef = (target: string | undefined): boolean => target !== undefined && parseTarget(target).kind === 'ref';
const maySubmit = (action: AnyAction): boolean => ['click', 'press'].includes(action.action) || 'submit' in action;

function waitsToSee(step: AnyAction): boolean {
  const action = step as Action;
  return action.action === 'wait' && !action.gone && Boolean(action.text ?? action.target ?? action.url);
}

function troubleIn({ alerts, status = 0 }: Effects): string | undefined {
  if (alerts) return 'the page showed an alert';
  return status >= 400 ? `the page gave HTTP ${status}` : undefined;
}

/** The ref of what the action names. `absent` means that the page lacks it, so it is meant for a page still to come. */
async function findNamed(action: AnyAction, look: Look): Promise<string | undefined> {
  const target = targetOf(action);
  if (target === undefined || isRef(target)) return undefined;
  return look(inspection(action, target)).then(
    ({ data }) => (data.visible ? data.ref : 'absent'),
    (error) => (hasCode(error, 'NO_MATCH') ? 'absent' : undefined),
  );
}

/** An address means the same on any page, and so does going back. A ref is safe in its own document: it goes stale if its element changes. */
function outlasts(action: AnyAction, { status, newTab, returnedTo, askingTab }: Effects): boolean {
  return (
    fieldsWith('addresses', action).length > 0 ||
    action.action === 'back' ||
    (isRef(targetOf(action)) && !(status || newTab || returnedTo || askingTab))
  );
}

/**
 * Nothing runs while a dialog is open, except its answer. Nothing changes the page after an alert or an HTTP error.
 * When an action opens a new page, the next one runs only if it cannot have been meant for the old page, or if a
 * `wait` has found what the sequence expected there.
 */
export async function runSequence<Each extends AnyAction>(
  actions: Each[],
  take: Take<Each>,
  look: Look,
): Promise<string | undefined> {
  let last: Effects = {};
  let trouble: string | undefined;
  let newPage: Effects | undefined;
  let ahead: { action?: Each; found?: string } = {};
  // A name is safe if the old page lacked it, or if it still means the very same element, as in an application's menu.
  const isNamedSafely = async (action: Each): Promise<boolean> =>
    action === ahead.action &&
    ahead.found !== undefined &&
    (ahead.found === 'absent' || ahead.found === (await findNamed(action, look)));
  for (const [index, action] of actions.entries()) {
    if (last.dialog && action.action !== 'dialog') return 'a dialog is open';
    if (changesPage(action) && trouble) return trouble;
    if (changesPage(action) && newPage && !outlasts(action, newPage) && !(await isNamedSafely(action)))
      return 'a new page opened';
    if (maySubmit(action)) {
      const next = actions.slice(index + 1).find((each) => changesPage(each) && each.action !== 'dialog');
      ahead = { action: next, found: next && (await findNamed(next, look)) };
    }
    const effects = await take(action, index);
    if (typeof effects === 'string') return effects;
    last = effects;
    trouble ??= troubleIn(effects);
    if (traitsOf(action).leavesPage || action.action === 'refresh' || waitsToSee(action)) newPage = undefined;
    else if (effects.page) newPage = effects;
    else if (changesPage(action)) newPage = undefined;
  }
  return undefined;
}
