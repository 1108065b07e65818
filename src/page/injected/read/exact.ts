// An element's content as it is, where a snapshot would summarise it.
import { isShown } from '../act/surface.js';
import { virtualListsIn } from '../act/sweep.js';
import { elementOf } from '../dom/registry.js';
import { shadowOf } from '../dom/revealed.js';
import { checkedState, isPassword, shownValue } from '../dom/states.js';
import { forEachPart, queryAll } from '../dom/tree.js';
import { renderedText, singleSpaced } from '../dom/visibility.js';
import { catcherSurface, isCodeEditor } from '../widgets/editors.js';

const FIELDS = 'input, textarea, select';
const EDITORS = 'textarea, [contenteditable], [role=textbox]';

/** An element's text as the browser lays it out, with the values of its fields and the text of its shadow roots. */
export function exactText(element: Element): string {
  if (element.matches(FIELDS)) {
    const checked = checkedState(element);
    if (checked === undefined) return isPassword(element) ? '' : shownValue(element);
    return checked === 'mixed' ? checked : checked ? 'checked' : 'unchecked';
  }
  const isPlain = (each: Element): boolean => !shadowOf(each) && !each.matches(`${FIELDS}, slot`);
  if (!(element instanceof HTMLElement)) return element.textContent;
  if (isPlain(element) && [...element.querySelectorAll('*')].every(isPlain)) return renderedText(element);
  let text = '';
  const breakLine = (): void => {
    if (text && !text.endsWith('\n')) text += '\n';
  };
  forEachPart(element, (part) => {
    if (typeof part === 'string') {
      const keepsSpace = getComputedStyle(element).whiteSpaceCollapse.startsWith('preserve');
      text += keepsSpace ? part : text.at(-1)?.trim() ? singleSpaced(part) : singleSpaced(part).trimStart();
      return;
    }
    const { display, visibility } = getComputedStyle(part);
    if (display === 'none' || visibility !== 'visible') return;
    const isBlock = part.localName === 'br' || !/^(inline|contents|table-cell)/.test(display);
    if (isBlock) breakLine();
    text += exactText(part) + (display === 'table-cell' ? '\t' : '');
    if (isBlock) breakLine();
  });
  return text.trim();
}

/** Whether it is a field or a close wrapper of one, and no wider region that happens to hold an editor. */
function isOnlyField(element: Element): boolean {
  const [inner] = queryAll(EDITORS, element);
  const box = inner && (catcherSurface(inner) ?? inner.parentElement);
  if (!box || !element.contains(box)) return true;
  return renderedText(box).trim() === renderedText(element).trim() || element.clientHeight - box.clientHeight < 8;
}

export function exactValue(
  id: number,
  attribute?: string,
): { value: string; mayBeEditor: boolean; holdsEditor?: boolean; holdsVirtualList?: boolean } | { refused: string } {
  const element = elementOf(id);
  if (isPassword(element) && (attribute ?? 'value').toLowerCase() === 'value')
    return { refused: 'holds a password, which is never read out.' };
  if (attribute !== undefined) {
    const value = element.getAttribute(attribute);
    const names = element.getAttributeNames().join(', ') || 'none';
    return value === null
      ? { refused: `has no attribute ${attribute}. It has: ${names}.` }
      : { value, mayBeEditor: false };
  }
  // A styled checkbox or an editor hides its own field, whose value a person sees all the same.
  const isField = element.matches(`:is(${FIELDS}, [role=textbox]):not([type=hidden])`) && element.checkVisibility();
  if (!isField && !isShown(element)) return { refused: 'is hidden. Show it first, or ask for an attribute.' };
  if (element.matches('iframe, canvas'))
    return { refused: 'has no text of its own. Target something inside a frame, or take a screenshot.' };
  const value = element instanceof HTMLImageElement ? element.alt : exactText(element);
  const holdsEditor = queryAll(EDITORS, element).some((each) => catcherSurface(each) || isCodeEditor(each));
  const holdsVirtualList = !isField && virtualListsIn(element).length > 0;
  return { value: value.toWellFormed(), mayBeEditor: isOnlyField(element), holdsEditor, holdsVirtualList };
}
