// Moves a slider or a spin button that takes arrow keys and no text.
import { BrowserError } from '../../errors.js';
import { amountsIn, withPlainDigits } from './numbers.js';
import type { Typed, Typist } from './typist.js';

const MAX_KEYS_AT_ONCE = 100;
/** Steps such as 0.1 do not add up exactly. */
const isSame = (one: number, other: number): boolean => Math.abs(one - other) < 1e-9;

/** Goes as near to the value as the steps allow, and gives where it got to. */
async function slide(typist: Typist, wanted: number): Promise<number | undefined> {
  const valueNow = async (): Promise<number | undefined> => (await typist.read())?.number;
  let [more, less] = typist.element.role === 'spinbutton' ? ['ArrowUp', 'ArrowDown'] : ['ArrowRight', 'ArrowLeft'];
  // One that runs from right to left has its keys the other way round, and an upright one may take only the other pair.
  const otherKeys = [
    [less, more],
    ['ArrowUp', 'ArrowDown'],
  ] as [string, string][];
  let value = await valueNow();
  let step: number | undefined;
  let turns = 0;
  while (value !== undefined && !isSame(value, wanted)) {
    const before: number = value;
    const way = Math.sign(wanted - before);
    const count = step ? Math.min(Math.round(Math.abs(wanted - before) / step), MAX_KEYS_AT_ONCE) : 1;
    if (count === 0) break;
    await typist.press(...Array<string>(count).fill(way > 0 ? more : less));
    value = await valueNow();
    if (value === before) value = (await typist.settled())?.number;
    if (value === undefined) break;
    if (Math.sign(value - before) === way) {
      step ??= Math.abs(value - before);
      if (Math.sign(wanted - value) === -way && ++turns > 2) break;
      continue;
    }
    const keys = step ? undefined : otherKeys.shift();
    if (!keys) break;
    [more, less] = keys;
  }
  await typist.turn.settle();
  return valueNow();
}

export async function moveSlider(typist: Typist, text: string): Promise<Typed> {
  const { element, field } = typist;
  const [wanted] = amountsIn(withPlainDigits(text.trim()), 'en');
  const [min = Number.NEGATIVE_INFINITY, max = Number.POSITIVE_INFINITY] = (field.range ?? []).map(
    (it) => it ?? undefined,
  );
  if (wanted === undefined || wanted < min || wanted > max) {
    const range = Number.isFinite(max - min) ? ` from ${min} to ${max}` : '';
    throw new BrowserError('NOT_APPLIED', `${element.label} takes a number${range}.`);
  }
  const start = (await typist.read())?.number;
  const reached = await slide(typist, wanted);
  if (reached === undefined || isSame(reached, wanted)) return { value: (await typist.read())?.value };
  if (start !== undefined) await slide(typist, start);
  throw typist.refusal(`${reached}`, (await typist.read())?.value, 'Its steps or limits do not allow that value.');
}
