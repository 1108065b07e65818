import { BrowserError } from '../../errors.js';
import { z } from '../../zod.js';
import { find, type Located, whenReady } from '../locate.js';
import type { Turn } from '../turn.js';
import { readField } from '../typist.js';
import { defineAction, type Outcome, target } from './define.js';
import { clickOn } from './pointer.js';
import { named } from './spelling.js';

async function setChecked(turn: Turn, target: string, wanted: boolean): Promise<Outcome> {
  const word = wanted ? 'checked' : 'unchecked';
  let before: boolean | 'mixed' | undefined;
  const clickIfNeeded = async (given: Located): Promise<{ toggle: Located; clicked: boolean }> => {
    const id = await turn.call(given.frameId, 'toggleFor', given.id);
    if (id === undefined)
      throw new BrowserError('NOT_APPLIED', `${given.label} is not a checkbox, radio or switch. Use click.`);
    const toggle = id === given.id ? given : await find(turn, turn.pages.refs.of({ ...given, id }));
    before = (await turn.call(toggle.frameId, 'readField', id))?.checked;
    if (before === wanted) return { toggle, clicked: false };
    if (!wanted && toggle.role.endsWith('radio'))
      throw new BrowserError('NOT_APPLIED', `${toggle.label} cannot be unchecked. Check another in its group.`);
    await clickOn(
      turn,
      toggle.shown ? toggle : given,
      `Clicked ${toggle.label}; the page moved on before it could be read back.`,
    );
    return { toggle, clicked: true };
  };
  const { toggle, clicked } = await whenReady(turn, target, 'check', clickIfNeeded);
  if (!clicked) return { message: `${toggle.label} was already ${word}.`, look: 'none' };
  await turn.settle();
  let state = await readField(turn, toggle.frameId, toggle.id);
  // From mixed, the way to one state leads through the other.
  if (before === 'mixed' && state?.checked === !wanted) {
    await whenReady(turn, turn.pages.refs.of(toggle), 'check', clickIfNeeded);
    await turn.settle();
    state = await readField(turn, toggle.frameId, toggle.id);
  }
  if (!state) return { message: turn.done as string };
  if (state.checked !== wanted) {
    const now = state.checked === 'mixed' ? 'mixed' : state.checked ? 'checked' : 'unchecked';
    throw new BrowserError(
      'NOT_APPLIED',
      `Clicked ${toggle.label}, but it is ${now}. The page did not let it be ${word}.`,
    );
  }
  turn.stated.push(toggle);
  return { message: `${wanted ? 'Checked' : 'Unchecked'} ${toggle.label}.` };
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
