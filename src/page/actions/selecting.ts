import { BrowserError, hasCode } from '../../errors.js';
import { z } from '../../zod.js';
import type { AfterChoice, NativeChoice } from '../injected/act/options.js';
import { type Located, operable, refuse, whenReady } from '../locate.js';
import { quote } from '../render.js';
import type { Turn } from '../turn.js';
import { plainKey, readField } from '../typist.js';
import { defineAction, target } from './define.js';
import { OptionList } from './option-list.js';
import { clickOn } from './pointer.js';
import { named, quoted } from './spelling.js';
import { type } from './typing.js';

const LISTED_OPTIONS = 30;

const refOf = (turn: Turn, element: Located, id = element.id): string => turn.pages.refs.of({ ...element, id });

function noSuchOption(element: Located, wanted: string, available: string[], isWhole = true): BrowserError {
  const resembles = (label: string): boolean => label.toLowerCase().includes(wanted.toLowerCase().slice(0, 4));
  const ordered =
    available.length > LISTED_OPTIONS
      ? [...available.filter(resembles), ...available.filter((it) => !resembles(it))]
      : available;
  const rest = ordered.length > LISTED_OPTIONS ? ` and ${ordered.length - LISTED_OPTIONS} more` : '';
  const offer =
    ordered.length > 0
      ? `${isWhole ? 'It offers' : 'Only a part of its list could be read:'} ${ordered.slice(0, LISTED_OPTIONS).map(quote).join(', ')}${rest}.`
      : 'It showed no options; click it and take a snapshot.';
  return new BrowserError(
    'NOT_FOUND',
    `${element.label} ${isWhole ? 'has' : 'showed'} no option ${quote(wanted)}. ${offer}`,
  );
}

async function selectNative(turn: Turn, element: Located, wanted: string[]): Promise<string[]> {
  const choose = (): Promise<NativeChoice> => turn.driver.call(element.frameId, 'chooseNative', element.id, wanted);
  const choice = await turn.send(`Chose ${wanted.map(quote).join(', ')} in ${element.label}.`, choose);
  if ('missing' in choice) throw noSuchOption(element, choice.missing, choice.available);
  if ('refused' in choice) throw new BrowserError('NOT_APPLIED', refuse(element, choice.refused).message);
  await turn.settle();
  const state = await readField(turn, element.frameId, choice.id);
  if (state && state.value !== choice.labels.join(', ')) {
    throw new BrowserError('NOT_APPLIED', `The page changed ${element.label} back to ${quote(state.value)}.`);
  }
  turn.stated.push({ ...element, id: choice.id });
  return choice.labels;
}

async function selectCustom(turn: Turn, element: Located, wanted: string): Promise<string> {
  const list = new OptionList(turn, element, wanted);
  const [option, ...others] = await list.search();
  if (option && others.length > 0) {
    const refs = [option, ...others].map(
      (each) => `\n  [${refOf(turn, element, each.id)} option ${quote(each.label)}]`,
    );
    throw new BrowserError(
      'AMBIGUOUS_TARGET',
      `${element.label} has several options ${quote(wanted)}. Click the one you mean:${refs.join('')}`,
    );
  }
  if (!option || option.disabled || option.isTaken) await list.putAway();
  if (!option) throw noSuchOption(element, wanted, [...list.seen], list.isSeenWhole);
  // In a list that takes several, a click on a chosen option would take it out again.
  if (option.isTaken) return option.label;
  if (option.disabled)
    throw new BrowserError('NOT_APPLIED', `${element.label} has the option ${quote(wanted)}, but it is disabled.`);
  const picked = `Clicked the option ${quote(option.label)} of ${element.label}.`;
  try {
    await whenReady(turn, refOf(turn, element, option.id), 'click', (it) => clickOn(turn, it, picked));
  } catch (error) {
    if (hasCode(error, 'NOT_OPERABLE', 'NOT_APPLIED', 'STALE_REF')) await list.putAway();
    throw error;
  }
  await turn.settle();
  if (
    turn.watch?.hasLeft(element.frameId) ||
    (await turn.call(element.frameId, 'tookOption', element.id, option.id, option.label, [...list.seen]))
  )
    return option.label;
  await list.putAway();
  throw new BrowserError(
    'NOT_APPLIED',
    `${picked} It does not show as chosen; take a snapshot to see what the page did.`,
  );
}

/** A list that takes several stays open, over the next control. Says whether it is out of the way. */
async function closeList(turn: Turn, element: Located, labels: string[], done: string): Promise<boolean> {
  const { frameId, id } = element;
  const look = async (): Promise<AfterChoice | undefined> =>
    turn.watch?.hasLeft(frameId) ? undefined : turn.call(frameId, 'afterChoice', id, labels);
  const before = await look();
  if (!before?.isOpen) return true;
  // A choice that shows only in the list may wait for an Apply button, and closing would drop it.
  if (!before.showsChoice) return false;
  // Escape might close the dialog too.
  await turn.send(done, () =>
    before.isInDialog ? turn.driver.call(frameId, 'dropFocus') : turn.driver.press([plainKey('Escape')]),
  );
  await turn.settle();
  const after = await look();
  if (after && !after.showsChoice)
    throw new BrowserError(
      'NOT_APPLIED',
      `${element.label} dropped the choice when its list was closed. Click it, then the options, then what confirms them.`,
    );
  return !after?.isOpen;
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
  const { element } = await operable(turn, target, 'select', { forKeys: true });
  const kind = await turn.call(element.frameId, 'dropdownKind', element.id);
  if (kind === 'suggestions') return { message: (await type.run(turn, { target, text: wanted.join(', ') })).message };
  if (kind === 'none') throw new BrowserError('NOT_APPLIED', `${element.label} is not a dropdown. Use click or check.`);
  await turn.begin(element.frameId);
  const labels = kind === 'native' ? await selectNative(turn, element, wanted) : [];
  if (kind === 'custom') for (const each of wanted) labels.push(await selectCustom(turn, element, each));
  const message = `Selected ${labels.map(quote).join(', ')} in ${element.label}.`;
  const isLeftOpen = kind === 'custom' && !(await closeList(turn, element, labels, message));
  return { message: isLeftOpen ? `${message} Its list is still open.` : message };
});
