// What the browser draws with no text of its own, written out.
import { memo } from '../dom/memo.js';

/** What keeps raised or lowered digits from those before them: 10² is not 102, nor $19⁹⁹ $1999. */
export function shiftMark(element: Element, tag: string, before: string): string {
  const mark = tag === 'sup' ? '^' : tag === 'sub' && '_';
  return mark && /\d/.test(before.at(-1) ?? '') && /^[\d+−-]/.test(element.textContent) ? mark : '';
}

const numbersIn = memo((list: HTMLOListElement): Map<Element, number> => {
  const items = [...list.children].filter((item) => item instanceof HTMLLIElement && item.checkVisibility());
  const step = list.reversed ? -1 : 1;
  let number = (list.reversed && !list.hasAttribute('start') ? items.length : list.start) - step;
  return new Map(
    items.map((item) => {
      number = item.hasAttribute('value') ? (item as HTMLLIElement).value : number + step;
      return [item, number];
    }),
  );
});

export function listMark(item: Element, { listStyleType }: CSSStyleDeclaration): string {
  if (listStyleType === 'none') return '';
  const list = listStyleType === 'decimal' ? item.parentElement : null;
  const number = list instanceof HTMLOListElement ? numbersIn(list).get(item) : undefined;
  return number === undefined ? '- ' : `${number}) `;
}

export function gaugeText(gauge: HTMLProgressElement | HTMLMeterElement): string {
  if (gauge instanceof HTMLMeterElement) return `(meter ${gauge.value} of ${gauge.max})`;
  return gauge.position < 0 ? '(in progress)' : `(progress ${Math.round(gauge.position * 100)}%)`;
}
