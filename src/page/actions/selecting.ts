import { BrowserError, hasCode } from '../../errors.js';
import { z } from '../../zod.js';
import { type Chosen, choose, noSuchOption } from '../fields/choosing.js';
import { reachField, whenAlive } from '../fields/reach.js';
import { readField } from '../fields/typist.js';
import type { NativeChoice } from '../injected/act/native-select.js';
import { type Located, refuse } from '../locate.js';
import { quote } from '../render.js';
import type { Turn } from '../turn.js';
import { defineAction, target } from './define.js';
import { named, quoted } from './spelling.js';
import { type } from './typing.js';

async function selectNative(turn: Turn, element: Located, wanted: string[]): Promise<Chosen> {
  const set = (): Promise<NativeChoice> => turn.driver.call(element.frameId, 'chooseNative', element.id, wanted);
  const choice = await turn.send(`Chose ${wanted.map(quote).join(', ')} in ${element.label}.`, set);
  if ('missing' in choice) throw noSuchOption(element, choice.missing, choice.available);
  if ('refused' in choice) throw new BrowserError('NOT_APPLIED', refuse(element, choice.refused).message);
  await turn.settle();
  const state = await readField(turn, element.frameId, choice.id);
  if (state && state.value !== choice.labels.join(', ')) {
    throw new BrowserError('NOT_APPLIED', `The page changed ${element.label} back to ${quote(state.value)}.`);
  }
  turn.stated.push({ ...element, id: choice.id });
  return { labels: choice.labels };
}

async function selectRedrawn(turn: Turn, element: Located, wanted: string[]): Promise<Chosen> {
  const id = (await turn.call(element.frameId, 'drawnDropdown', element.id)) ?? element.id;
  // The select also knows its options by their values.
  return choose(turn, { ...element, id }, wanted).catch((error) =>
    hasCode(error, 'NOT_FOUND') && wanted.length === 1 ? selectNative(turn, element, wanted) : Promise.reject(error),
  );
}

export const select = defineAction({
  description: 'Pick from a dropdown or an autocomplete',
  schema: z.strictObject({
    target,
    option: z.union([z.string(), z.array(z.string()).min(1)]).describe("The option's text"),
  }),
  positional: ['target', 'option'],
  changesPage: true,
  purpose: 'select',
  model: { fields: ['target', 'option'], hint: 'Pick from any dropdown' },
  act: 'target, option',
  mcp: { fields: ['target', 'option'] },
  phrases: ['select <option> from <target>'],
  write: ({ target, option }) => `select ${quoted(option)} from ${named(target)}`,
  examples: [
    { target: 'e2', option: 'Pro' },
    { target: '#toppings', option: ['Olives', 'Basil'] },
  ],
}).handle(async (turn, { target, option }) => {
  const wanted = [option].flat();
  const element = await whenAlive(turn, target, 'select', async (it) => {
    await reachField(turn, it);
    return it;
  });
  const kind = await turn.call(element.frameId, 'dropdownKind', element.id);
  if (kind === 'suggestions') return { message: (await type.run(turn, { target, text: wanted.join(', ') })).message };
  if (kind === 'none') throw new BrowserError('NOT_APPLIED', `${element.label} is not a dropdown. Use click or check.`);
  await turn.begin(element.frameId);
  const { labels, isLeftOpen } = await { native: selectNative, redrawn: selectRedrawn, custom: choose }[kind](
    turn,
    element,
    wanted,
  );
  const message = `Selected ${labels.map(quote).join(', ')} in ${element.label}.`;
  return { message: isLeftOpen ? `${message} Its list is still open.` : message };
});
