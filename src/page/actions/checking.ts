import { BrowserError, outcomeUnknown } from '../../errors.js';
import { z } from '../../zod.js';
import { reachField, whenAlive } from '../fields/reach.js';
import { ifStillThere } from '../fields/typist.js';
import type { Toggle, ToggleState } from '../injected/act/toggles.js';
import { aimAt, type Located, located, search, whenReady } from '../locate.js';
import { clickOn } from '../mouse.js';
import { quote } from '../render.js';
import type { Turn } from '../turn.js';
import { defineAction, type Outcome, target } from './define.js';
import { named } from './spelling.js';

const wordFor = (state: ToggleState['checked']): string =>
  state === 'mixed' ? state : state ? 'checked' : 'unchecked';

interface Attempt {
  toggle: Located;
  before: Toggle;
  isClicked: boolean;
}

async function clickIfNeeded(turn: Turn, given: Located, wanted: boolean): Promise<Attempt> {
  const before = await turn.call(given.frameId, 'toggleFor', given.id);
  if (!before) throw new BrowserError('NOT_APPLIED', `${given.label} is not a checkbox, radio or switch. Use click.`);
  const toggle = located(turn, given.frameId, before.found);
  if (before.checked === wanted) return { toggle, before, isClicked: false };
  if (!wanted && toggle.role.endsWith('radio'))
    throw new BrowserError('NOT_APPLIED', `${toggle.label} cannot be unchecked. Check another in its group.`);
  const surface = toggle.shown ? toggle : toggle.id === given.id ? await reachField(turn, toggle) : given;
  // The stars of a rating take the value that the pointer is over, which they learn a frame after it has come.
  if (!before.isNative && toggle.role === 'radio') {
    const point = await aimAt(turn, surface);
    await turn.ask(() => turn.driver.hover(point));
    await turn.call(surface.frameId, 'nextFrame');
  }
  await clickOn(turn, surface, `Clicked ${toggle.label}. Whether it is ${wordFor(wanted)} depends on the answer.`);
  await turn.settle();
  return { toggle, before, isClicked: true };
}

/** A filter or a setting often loads the page anew, with the same toggle on it. */
async function stateOnNewPage(
  turn: Turn,
  { found: { role, name } }: Toggle,
): Promise<ToggleState['checked'] | undefined> {
  const { found } = await turn.acrossNavigation(() => search(turn, { kind: 'named', role, name }, 'check'));
  const [twin, ...others] = found;
  return twin && others.length === 0 ? (await turn.call(twin.frameId, 'toggleFor', twin.id))?.checked : undefined;
}

/** A class name is only a guess at the state, so it is passed on and never called success. */
function withoutState({ toggle, isClicked }: Attempt, stateClass: string): BrowserError {
  const clue = stateClass
    ? `the class ${quote(stateClass)}, which suggests that it is on`
    : 'no class that suggests that it is on';
  return isClicked
    ? outcomeUnknown(`Clicked ${toggle.label}, which declares no state. It now has ${clue}.`)
    : new BrowserError(
        'NOT_APPLIED',
        `${toggle.label} declares no state, and has ${clue}. It was not clicked; use click to flip it.`,
      );
}

async function setChecked(turn: Turn, target: string, wanted: boolean): Promise<Outcome> {
  const word = wordFor(wanted);
  const attempt = await whenAlive(turn, target, 'check', (it) => clickIfNeeded(turn, it, wanted));
  const { toggle, before } = attempt;
  const read = (): Promise<ToggleState | undefined> =>
    ifStillThere(turn, toggle.frameId, () => turn.call(toggle.frameId, 'readToggle', toggle.id));
  if (before.stateClass !== undefined) throw withoutState(attempt, (await read())?.stateClass ?? '');
  if (!attempt.isClicked) return { message: `${toggle.label} was already ${word}.`, look: 'none' };
  let state = await read();
  // From mixed, the way to one state leads through the other.
  if (before.checked === 'mixed' && state?.checked === !wanted && !state.isGone) {
    await whenReady(turn, turn.pages.refs.of(toggle), 'check', (it) => clickIfNeeded(turn, it, wanted));
    state = await read();
  }
  const message = `${wanted ? 'Checked' : 'Unchecked'} ${toggle.label}.`;
  // The browser itself flips its own checkbox, so only a new page that shows it otherwise speaks against that.
  const checked = state
    ? state.checked
    : ((await stateOnNewPage(turn, before)) ?? (before.isNative ? wanted : undefined));
  if (checked === wanted) {
    if (state) turn.stated.push(toggle);
    return { message };
  }
  // A menu closes on the click, often before it draws the new state.
  if (state?.isGone && toggle.role.startsWith('menuitem'))
    return { message: `Clicked ${toggle.label}, which was ${wordFor(before.checked)}, and its menu closed.` };
  if (checked === undefined || state?.isGone)
    throw outcomeUnknown(`Clicked ${toggle.label}, and it was removed or changed before it showed as ${word}.`);
  throw new BrowserError(
    'NOT_APPLIED',
    `Clicked ${toggle.label}, but it is ${wordFor(checked)}. The page did not let it be ${word}.`,
  );
}

const toggling = (name: 'check' | 'uncheck', description: string) =>
  defineAction({
    description,
    schema: z.strictObject({ target }),
    positional: ['target'],
    changesPage: true,
    purpose: 'check',
    model: { fields: ['target'] },
    act: 'target',
    mcp: { fields: ['target'] },
    phrases: [`${name} <target>`],
    write: ({ target }) => `${name} ${named(target)}`,
    examples: [{ target: 'e3' }, { target: 'text=Accept terms' }],
  }).handle((turn, { target }) => setChecked(turn, target, name === 'check'));

export const check = toggling('check', 'Tick a checkbox, radio or switch');
export const uncheck = toggling('uncheck', 'Untick a checkbox or switch');
