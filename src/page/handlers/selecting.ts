import { BrowserError } from '../../errors.js';
import type { NativeChoice, OptionSearch } from '../injected/options.js';
import { type Located, operable, refuse, whenReady } from '../locate.js';
import { quote } from '../render.js';
import type { Turn } from '../turn.js';
import { plainKey, readField } from '../typist.js';
import type { Handler } from './handler.js';
import { clickOn } from './pointer.js';
import { type } from './typing.js';

const LISTED_OPTIONS = 30;
const MAX_LIST_SCREENS = 500;

const refOf = (turn: Turn, element: Located, id = element.id): string => turn.pages.refs.of({ ...element, id });

function noSuchOption(element: Located, wanted: string, available: string[]): BrowserError {
  const resembles = (label: string): boolean => label.toLowerCase().includes(wanted.toLowerCase().slice(0, 4));
  const ordered =
    available.length > LISTED_OPTIONS
      ? [...available.filter(resembles), ...available.filter((it) => !resembles(it))]
      : available;
  const rest = ordered.length > LISTED_OPTIONS ? ` and ${ordered.length - LISTED_OPTIONS} more` : '';
  const offer =
    ordered.length > 0
      ? `It offers ${ordered.slice(0, LISTED_OPTIONS).map(quote).join(', ')}${rest}.`
      : 'It showed no options; click it and take a snapshot.';
  return new BrowserError('NOT_FOUND', `${element.label} has no option ${quote(wanted)}. ${offer}`);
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

/** Opens, filters and scrolls a custom dropdown until the option is there. */
async function revealOption(turn: Turn, element: Located, wanted: string): Promise<OptionSearch['found'][number]> {
  const { frameId, id } = element;
  const seen = new Set<string>();
  const look = async (): Promise<OptionSearch> => {
    const search = await turn.call(frameId, 'searchOptions', id, wanted);
    for (const label of search.available) seen.add(label);
    return search;
  };
  const opened = `Opened ${element.label}; the page moved on before an option was picked.`;
  const scrollList = async (direction: 'top' | 'down'): Promise<boolean> => {
    const moved = await turn.call(frameId, 'scrollOptions', id, direction);
    if (moved) await turn.settle(true);
    return moved;
  };

  await turn.call(frameId, 'noteClosedState', id, wanted);
  let search = await look();
  if (search.available.length === 0 && search.found.length === 0) {
    await whenReady(turn, refOf(turn, element), 'click', (it) => clickOn(turn, it, opened));
    await turn.settle();
    search = await look();
  }
  const { filter } = search;
  const fill = async (text: string): Promise<void> => {
    await turn.call(frameId, 'selectContent', filter?.id ?? id);
    const last = /[ -~]$/.exec(text)?.[0] ?? '';
    if (text !== last) await turn.send(opened, () => turn.driver.insertText(text.slice(0, text.length - last.length)));
    if (last || !text) await turn.send(opened, () => turn.driver.press([plainKey(last || 'Backspace')]));
    await turn.settle();
  };
  const filters = search.found.length === 0 && filter;
  if (filters) {
    await fill(wanted);
    search = await look();
  }
  if (search.found.length === 0 && (await scrollList('top'))) search = await look();
  for (let screen = 0; search.found.length === 0 && screen < MAX_LIST_SCREENS && (await scrollList('down')); screen++)
    search = await look();

  const [option, ...others] = search.found;
  if (option && others.length > 0) {
    const list = search.found
      .map((each) => `\n  [${refOf(turn, element, each.id)} option ${quote(each.label)}]`)
      .join('');
    throw new BrowserError(
      'AMBIGUOUS_TARGET',
      `${element.label} has several options ${quote(wanted)}. Click the one you mean:${list}`,
    );
  }
  if (option && !option.disabled) return option;
  if (filters) await fill(filter.value);
  // With no list open, Escape would close the dialog that the dropdown is in.
  if ((await look()).available.length > 0) await turn.send(opened, () => turn.driver.press([plainKey('Escape')]));
  await turn.settle();
  throw option
    ? new BrowserError('NOT_APPLIED', `${element.label} has the option ${quote(wanted)}, but it is disabled.`)
    : noSuchOption(element, wanted, [...seen]);
}

async function selectCustom(turn: Turn, element: Located, wanted: string): Promise<string> {
  const option = await revealOption(turn, element, wanted);
  // In a list that takes several, a click on a chosen option would take it out again.
  if (option.selected && option.toggles) return option.label;
  const picked = `Clicked the option ${quote(option.label)} of ${element.label}.`;
  await whenReady(turn, refOf(turn, element, option.id), 'click', (it) => clickOn(turn, it, picked));
  await turn.settle();
  if (turn.watch?.commit || (await turn.call(element.frameId, 'tookOption', element.id, option.id, option.label)))
    return option.label;
  throw new BrowserError(
    'NOT_APPLIED',
    `${picked} It does not show as chosen; take a snapshot to see what the page did.`,
  );
}

export const select: Handler<'select'> = async (turn, { target, option }) => {
  const wanted = [option].flat();
  const { element } = await operable(turn, target, 'select', { forKeys: true });
  const kind = await turn.call(element.frameId, 'dropdownKind', element.id);
  if (kind === 'suggestions') return { message: (await type(turn, { target, text: wanted.join(', ') })).message };
  if (kind === 'none') throw new BrowserError('NOT_APPLIED', `${element.label} is not a dropdown. Use click or check.`);
  await turn.begin(element.frameId);
  const labels = kind === 'native' ? await selectNative(turn, element, wanted) : [];
  if (kind === 'custom') for (const each of wanted) labels.push(await selectCustom(turn, element, each));
  return { message: `Selected ${labels.map(quote).join(', ')} in ${element.label}.` };
};
