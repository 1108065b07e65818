// One value in several fields: the boxes of a code, and the segments of a date or a time.
import { BrowserError, outcomeUnknown } from '../../errors.js';
import type { Segment } from '../injected/widgets/split-fields.js';
import { daysIn, lettersOf, namesOfPeriod, timeIn } from './dates.js';
import { numbersIn, withPlainDigits } from './numbers.js';
import { charactersOf, type Typed, type Typist } from './typist.js';

async function valuesOf(typist: Typist): Promise<string[] | undefined> {
  const states = await Promise.all(typist.field.ids.map((id) => typist.read(id)));
  return states.includes(undefined) ? undefined : states.map((state) => state?.value ?? '');
}

export async function fillBoxes(typist: Typist, text: string): Promise<Typed> {
  const { ids } = typist.field;
  for (const [index, character] of charactersOf(text).entries()) {
    if (!(await typist.ifStillThere(() => typist.call('enterBox', ids, index === 0))))
      throw outcomeUnknown(`${typist.element.label} went away after ${index} characters of the text.`);
    await typist.key(character);
  }
  await typist.turn.settle();
  const values = await valuesOf(typist);
  if (!values) return {};
  // Narrow fields side by side may be unrelated, and then the first has it all.
  const value = [values.join(''), values[0] as string].find((it) => typist.holds(text, it));
  if (value !== undefined) return { value };
  // Pages empty the boxes when they have checked the code, whether it was right or wrong.
  if (values.join('') === '' && (await typist.call('hasReachedLastBox', ids)))
    throw outcomeUnknown(`${typist.element.label} took the characters, and the page then emptied its boxes.`);
  throw typist.refusal(values.join(''), values.join(''), 'The page may want other characters.');
}

/** What to type into a segment: digits, or any of the names of a half of the day. */
type Entry = [Segment, string | string[]];

function planFor({ field }: Typist, segments: Segment[], text: string): Entry[] | undefined {
  const { locale } = field.notation;
  const parts = withPlainDigits(text).match(/\d+/g) ?? [];
  const own = segments.find(({ id }) => id === field.ids[0]);
  const numeric = segments.filter(({ unit }) => unit !== 'period');
  const period = segments.find(({ unit }) => unit === 'period');
  if (parts.length === 0) return own && own === period ? [[own, [text]]] : undefined;
  if (parts.length === 1 && own && parts[0].length <= 4) return [[own, parts[0]]];

  const time = timeIn(text, locale);
  const dateUnits = ['year', 'month', 'day'];
  const [dated, timed] = [true, false].map((it) => numeric.filter(({ unit }) => dateUnits.includes(unit) === it)) as [
    Segment[],
    Segment[],
  ];
  const plan: Entry[] = [];
  const dateParts =
    withPlainDigits(text)
      .replace(/\d{1,2}(:\d\d){1,2}/, '')
      .match(/\d+/g) ?? [];
  // Three numbers come in the field's own order, unless the year leads.
  const isInOrder = dateParts.length === dated.length && (dateParts[0]?.length !== 4 || dated[0]?.unit === 'year');
  const day = isInOrder ? undefined : daysIn(text, field.notation)[0]?.split('-');
  if (day || isInOrder)
    for (const [index, it] of dated.entries())
      plan.push([it, (day ? day[dateUnits.indexOf(it.unit)] : dateParts[index]) as string]);
  else if (dateParts.length > 0) return undefined;
  // The days that a month has depend on the year and the month.
  plan.sort(([a], [b]) => dateUnits.indexOf(a.unit) - dateUnits.indexOf(b.unit));
  if (!time) return plan;
  const [hour = 0, ...rest] = time;
  if (timed.length < (rest[1] ? 3 : 2)) return undefined;
  const clock = [period ? hour % 12 || 12 : hour, ...rest];
  for (const [index, it] of timed.slice(0, 3).entries()) plan.push([it, `${clock[index]}`.padStart(2, '0')]);
  return period ? [...plan, [period, namesOfPeriod(hour, locale)]] : plan;
}

async function shows(typist: Typist, [{ id }, entry]: Entry): Promise<boolean> {
  const state = await typist.call('readSegment', id);
  if (!state) return false;
  if (typeof entry !== 'string') return entry.some((name) => lettersOf(name) === lettersOf(state.text));
  // A month may be shown by its name, and an hour's value may count to 23 while its text does not.
  return (numbersIn(state.text)[0] ?? state.number) === (entry === '' ? undefined : Number(entry));
}

async function enter(typist: Typist, plan: Entry[]): Promise<void> {
  for (const step of plan) {
    const [{ id }, entry] = step;
    if (await shows(typist, step)) continue;
    await typist.call('selectContent', id);
    await typist.call('afterKey', id);
    if (entry === '')
      for (let left = 4; left > 0 && !(await shows(typist, step)); left--) await typist.press('Backspace');
    else if (typeof entry === 'string') for (const digit of entry) await typist.key(digit);
    else {
      await typist.key(charactersOf(entry[0] as string)[0] as string);
      // The two names may begin alike, as 午前 and 午後 do.
      for (let left = 2; left > 0 && !(await shows(typist, step)); left--) {
        await typist.call('selectContent', id);
        await typist.press('ArrowUp');
      }
    }
  }
}

export async function fillSegments(typist: Typist, text: string, submit: boolean): Promise<Typed> {
  const { turn, element, field, id } = typist;
  const segments = field.segments ?? [];
  const plan =
    text === ''
      ? segments.flatMap((it): Entry[] => (it.unit === 'period' ? [] : [[it, '']]))
      : planFor(typist, segments, text);
  if (!plan) {
    const form = segments.map(({ unit }) => unit).join(', ');
    throw new BrowserError(
      'NOT_APPLIED',
      `${element.label} has the parts ${form}. Give those, as in 2027-05-06 or 14:30.`,
    );
  }
  const finish = async (steps: Entry[], leave: boolean): Promise<string | undefined> => {
    await enter(typist, steps);
    if (leave) await typist.call('dropFocus');
    await turn.settle();
    return typist.ifStillThere(() => typist.call('segmentsText', id));
  };
  const value = await finish(plan, !submit);
  if (value === undefined) return {};
  if (!(await Promise.all(plan.map((step) => shows(typist, step)))).includes(false)) return { value };
  const asBefore = plan.flatMap(([it]): Entry[] => [
    [it, it.unit === 'period' ? [it.text] : `${numbersIn(it.text)[0] ?? it.number ?? ''}`],
  ]);
  throw typist.refusal(value, await finish(asBefore, true), 'The page may want a value within its limits.');
}
