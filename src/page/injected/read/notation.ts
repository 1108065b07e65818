// What the browser draws with no text of its own, written out.

import { memo } from '../dom/memo.js';
import { childrenOf } from '../dom/tree.js';

/** What keeps raised or lowered digits from those before them: 10² is not 102, nor $19⁹⁹ $1999. */
export function shiftMark(element: Element, tag: string, before: string): string {
  const mark = tag === 'sup' ? '^' : tag === 'sub' && '_';
  return mark && /\d/.test(before.at(-1) ?? '') && /^[\d+−-]/.test(element.textContent) ? mark : '';
}

const numbersIn = memo((list: HTMLOListElement): Map<Element, number> => {
  const items = childrenOf(list).filter((item) => item instanceof HTMLLIElement && item.checkVisibility());
  const step = list.reversed ? -1 : 1;
  let number = (list.reversed && !list.hasAttribute('start') ? items.length : list.start) - step;
  return new Map(
    items.map((item) => {
      number = item.hasAttribute('value') ? (item as HTMLLIElement).value : number + step;
      return [item, number];
    }),
  );
});

const NUMERALS = { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 };

function roman(number: number): string {
  const [numeral, value] = Object.entries(NUMERALS).find(([, each]) => each <= number) ?? [];
  return numeral && value ? numeral + roman(number - value) : '';
}

export function listMark(item: Element, { listStyleType }: CSSStyleDeclaration): string {
  if (listStyleType === 'none') return '';
  const list = /^decimal|-(alpha|latin|roman)$/.test(listStyleType) ? item.parentElement : null;
  const number = list instanceof HTMLOListElement ? numbersIn(list).get(item) : undefined;
  if (number === undefined) return '- ';
  let mark = String(number);
  if (listStyleType.endsWith('roman') && number > 0 && number < 4000) mark = roman(number);
  else if (/alpha|latin/.test(listStyleType) && number > 0 && number <= 26) mark = String.fromCharCode(96 + number);
  return `${listStyleType.startsWith('upper') ? mark.toUpperCase() : mark}) `;
}

export function gaugeText(gauge: HTMLProgressElement | HTMLMeterElement): string {
  if (gauge instanceof HTMLMeterElement) return `(meter ${gauge.value} of ${gauge.max})`;
  return gauge.position < 0 ? '(in progress)' : `(progress ${Math.round(gauge.position * 100)}%)`;
}
