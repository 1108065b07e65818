// Whether what a field shows is what was typed, in the page's own formatting.
import { daysIn, isIsoDay, type Notation, timeIn } from './dates.js';
import { amountsIn, withPlainDigits } from './numbers.js';

const SEPARATORS = /[\s().,/_-]/g;

const tidy = (text: string): string =>
  withPlainDigits(text)
    // East Asian forms often change the width of what is typed.
    .replace(/[\uff01-\uff9f]+/g, (wide) => wide.normalize('NFKC'))
    .normalize('NFC')
    .replace(/[\u061c\u200b\u200e\u200f\u2066-\u2069\ufeff]/g, '')
    .replace(/\s+/g, ' ')
    .trim();

/** Whether every typed character is there in order, with nothing but separators put in between. */
function addsOnlySeparators(typed: string, shown: string): boolean {
  let at = 0;
  for (const character of shown) {
    if (typed.startsWith(character, at)) at += character.length;
    else if (/[\p{L}\p{N}]/u.test(character)) return false;
  }
  return at === typed.length;
}

/** A date or a time has no more words than a month, a half of the day and their like. */
const MAX_WORDS_IN_DATE = 3;

/** Absent if what was typed is no date or time. */
function isSameMoment(typed: string, shown: string, notation: Notation): boolean | undefined {
  if ((typed.match(/\p{L}+/gu) ?? []).length > MAX_WORDS_IN_DATE || !/\d\D+\d/.test(typed)) return undefined;
  const [typedTime, shownTime] = [typed, shown].map((text) => timeIn(text, notation.locale)?.join());
  const [typedDays, shownDays] = [daysIn(typed, notation), daysIn(shown, notation)];
  const [day] = typedDays;
  if (typedTime && shownTime && typedTime !== shownTime) return false;
  if (!day) return typedTime && shownTime && /^\D*[\d:]+\D*$/.test(typed) ? true : undefined;
  // A mask may pour the digits of one order into the slots of another.
  if (shownDays.length === 0) return isIsoDay(typed) && !/^\d{4}/.test(shown) ? false : undefined;
  if (typedTime && !shownTime) return false;
  return typedDays.length > 1 ? day === shownDays[0] : shownDays.includes(day);
}

/** Running text has no formatting but its case and its spacing. */
export const hasSameWords = (typed: string, shown: string): boolean =>
  tidy(typed).toLowerCase() === tidy(shown).toLowerCase();

/** Whether a field that shows this holds what was typed. */
export function holdsTyped(typedText: string, shownText: string, notation: Notation = { locale: 'en' }): boolean {
  if (typedText === shownText || hasSameWords(typedText, shownText)) return true;
  const typed = tidy(typedText).toLowerCase();
  const shown = tidy(shownText).toLowerCase();
  // An empty mask still shows its pattern.
  if (typed === '') return shownText === notation.hint || !/[\p{L}\p{N}]/u.test(shown.replace(/^\+\d{1,3}/, ''));
  const [amount] = /^\W?0\d|\p{L}/u.test(typed) ? [] : amountsIn(typed, notation.locale);
  if (amount !== undefined) {
    if (amountsIn(shown, notation.locale).includes(amount)) return true;
    // 1250 shown as 12.50 is another amount, and so are 12.5 shown as 125 and 5 shown as -5.
    if ([typed, shown].some((text) => /^\D{0,3}-|^\D*[\d, ]*\.\d{1,2}\D*$|^\D*[\d. ]*,\d{1,2}\D*$/.test(text)))
      return false;
  }
  const isSame = isSameMoment(typed, shown, notation);
  if (isSame !== undefined) return isSame;
  const forms = [shown, shown.replace(/^\+\d{1,3}(?=\D)/, '')];
  if (forms.some((form) => addsOnlySeparators(typed, form))) return true;
  // Phone, card and account numbers may be regrouped.
  const bare = typed.replace(SEPARATORS, '');
  return (
    /^\+?[a-z\d]*\d{4}[a-z\d]*$/.test(bare) &&
    forms.some((form) => form.replace(SEPARATORS, '').replace('+', '') === bare.replace('+', ''))
  );
}
