// What a custom dropdown shows as chosen, outside its list.
import { forEachPart, holds } from '../dom/tree.js';
import { isTuckedAway, oneLine } from '../dom/visibility.js';
import { simplify } from '../protocol.js';

const NOT_CHOICE = 'label, legend, script, style, [aria-live], [role=status], [role=log], [role=alert], [role=tooltip]';

/** The labels that are selected in the hidden select from which a library made the dropdown. */
export function backingChoice(widget: Element[]): string[] {
  const selects = widget.flatMap((each) => [
    each.previousElementSibling,
    ...each.querySelectorAll(':scope > select, :scope > * > select'),
  ]);
  const select = selects.find((each) => each instanceof HTMLSelectElement && each.clientWidth <= 1) as
    | HTMLSelectElement
    | undefined;
  return [...(select?.selectedOptions ?? [])].map(({ label }) => oneLine(label));
}

/** Each run of text that an element shows, apart from its label and the rows of its list. */
export function piecesIn(root: Element, rows: Element[], control: Element): string[] {
  const pieces: string[] = [];
  const visit = (element: Element): string => {
    const style = getComputedStyle(element);
    const isAside =
      rows.includes(element) || (element.matches(NOT_CHOICE) && !holds(element, control) && !holds(control, element));
    if (isAside || style.display === 'none' || style.visibility !== 'visible' || element.localName === 'select')
      return '';
    if (style.display !== 'contents' && element !== root && isTuckedAway(style, element.getBoundingClientRect()))
      return '';
    let text = '';
    let hasOwnText = false;
    forEachPart(element, (part) => {
      text += typeof part === 'string' ? part : visit(part);
      hasOwnText ||= typeof part === 'string' && part.trim() !== '';
    });
    if (hasOwnText) pieces.push(oneLine(text));
    return style.display === 'inline' ? text : ` ${text} `;
  };
  visit(root);
  return pieces;
}

const wordsOf = (text: string): string[] =>
  [...new Intl.Segmenter(undefined, { granularity: 'word' }).segment(text.normalize('NFKC').toLowerCase())].flatMap(
    ({ segment }) => (/[\p{L}\p{N}+#]/u.test(segment) ? segment : []),
  );

const asWords = (text: string): string => `\t${wordsOf(text).join('\t\t')}\t`;

/** Whether a text has the label in whole words. "Oslo Airport" is no sign of "Oslo" where both are on offer. */
export function mentions(text: string, label: string, offered: string[]): boolean {
  if (simplify(text) === simplify(label)) return true;
  const sought = asWords(label);
  if (sought === '\t\t' || !asWords(text).includes(sought)) return false;
  const longer = offered.map(asWords).filter((other) => other !== sought && other.includes(sought));
  return longer
    .toSorted((a, b) => b.length - a.length)
    .reduce((rest, other) => rest.replace(other, ' '), asWords(text))
    .includes(sought);
}
