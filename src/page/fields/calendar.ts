// A date field that takes no typing gets its day from its calendar.
import { BrowserError, outcomeUnknown } from '../../errors.js';
import { quote } from '../render.js';
import { clickFound } from './click.js';
import { daysIn } from './dates.js';
import type { Typed, Typist } from './typist.js';

/** Kept back from turning the months, to close the calendar and answer. */
const TIDYING_MS = 3000;

export async function pickDay(typist: Typist, text: string): Promise<Typed> {
  const { turn, element, field, id } = typist;
  const day = daysIn(text, field.notation)[0] as string;
  const isShown = (value: string): boolean => daysIn(value, field.notation).includes(day);
  const click = async (target: number): Promise<void> => {
    await clickFound(turn, element, target, `Opened the calendar of ${element.label}.`);
    await turn.settle(true);
  };
  let view = await typist.call('findDay', id, day);
  if (!view) {
    await click(id);
    view = await typist.call('findDay', id, day);
  }
  for (let last = ''; view?.turner && view.first !== last && turn.deadline.leftMs > TIDYING_MS; ) {
    last = view.first;
    await click(view.turner);
    view = await typist.call('findDay', id, day);
  }
  // A click on the day that is chosen may take the choice back.
  const isChosen = daysIn(field.held, field.notation).join() === day;
  if (view?.cell && !isChosen) await click(view.cell);
  if (await typist.ifStillThere(() => typist.call('findDay', id, day))) {
    await typist.call('focus', id);
    await typist.press('Escape');
    await turn.settle();
  }
  const value = (await typist.read())?.value;
  if (value === undefined || ((view?.cell || isChosen) && isShown(value))) return { value };
  if (view?.cell && value !== field.held)
    throw outcomeUnknown(`Clicked ${day} in the calendar of ${element.label}, which shows ${quote(value)}.`);
  const why = view ? `its calendar did not take ${day}` : 'it showed no calendar whose days could be read';
  throw new BrowserError('NOT_APPLIED', `${element.label} takes no typing, and ${why}. Click it, and choose there.`);
}
