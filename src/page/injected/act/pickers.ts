// The browser's own fields that take a value in a fixed form, and no free text.
import { daysIn, timeIn } from '../../fields/dates.js';
import { cannot, type Refusal } from '../../fields/phrase.js';
import { localeOf } from './field-state.js';
import { current } from './pinned.js';

export const FORMATS: Record<string, string> = {
  date: '2027-05-06',
  time: '14:30',
  'datetime-local': '2027-05-06T14:30',
  month: '2027-05',
  week: '2027-W18',
  color: '#ff8800',
  range: '50',
  number: '42 or 3.5',
};

/** The value that one of the browser's own pickers makes of a text, which may be in the page's notation. */
export function pickerValue(input: HTMLInputElement, text: string): string | Refusal {
  const probe = input.cloneNode() as HTMLInputElement;
  const locale = localeOf(input);
  const days = daysIn(text, { locale });
  const time = timeIn(text, locale)
    ?.map((part) => `${part}`.padStart(2, '0'))
    .join(':')
    .replace(/:00$/, '');
  // 03/04/2027 could be either of two days.
  const parts = [days.length === 1 && days[0], time].filter(Boolean);
  probe.value = text;
  if (probe.value === '') probe.value = parts.join('T');
  if (input.type === 'range' && (text === '' || Number(probe.value) !== Number(text)))
    return cannot(`takes a number from ${input.min || 0} to ${input.max || 100} in steps of ${input.step || 1}.`);
  const isValid = input.type === 'color' ? probe.value === text.toLowerCase() : probe.value !== '' || text === '';
  return isValid ? probe.value : cannot(`takes a ${input.type} such as ${FORMATS[input.type]}.`);
}

export function announceChange(element: Element): void {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  element.dispatchEvent(new Event('change', { bubbles: true }));
}

export function setValue(id: number, value: string): void {
  const input = current(id);
  if (!input) return;
  // React shadows `value` on the element, and ignores a change that it saw being made.
  Reflect.set(HTMLInputElement.prototype, 'value', value, input);
  announceChange(input);
}
