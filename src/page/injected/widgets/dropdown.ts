// A custom dropdown is often an empty input in a box, with what was chosen drawn beside it or over it.

import { finderOf } from '../dom/changes.js';
import { memo } from '../dom/memo.js';
import { holds, lineage, referencedBy } from '../dom/tree.js';
import { CLEAR, isRendered, oneLine } from '../dom/visibility.js';
import { isFaint } from './colours.js';
import { isPinhole } from './hidden-inputs.js';

const MAX_LEVELS = 8;
const MAX_BOX_HEIGHT = 200;
/** An input that shares its box with tags is no wider than a caret and what was typed. */
const CARET_WIDTH = 40;
const CHARACTER_WIDTH = 14;
const NOT_VALUE = '[aria-hidden=true], [aria-live], [role=listbox], [role=status], button, label, legend, svg';

export interface Dropdown {
  input: HTMLInputElement;
  /** All that a person sees as the one control. */
  box: Element;
  values: string[];
  placeholder: string;
  /** The elements that hold the values and the placeholder. */
  captions: Element[];
}

const comboboxes = finderOf('input[role=combobox]');
const wrappersOf = (input: Element): Element[] => lineage(input).slice(1, MAX_LEVELS + 1);
const inputByWrapper = memo(
  () => new Map(comboboxes().flatMap((input) => wrappersOf(input).map((wrapper) => [wrapper, input] as const))),
);

function hasOutline(element: Element): boolean {
  const isDrawn = ({ borderBottomWidth, boxShadow }: CSSStyleDeclaration): boolean =>
    borderBottomWidth !== '0px' || boxShadow !== 'none';
  // An outline with a notch for the label is a fieldset, and an underline is often generated content.
  return (
    element.lastElementChild?.localName === 'fieldset' ||
    isDrawn(getComputedStyle(element)) ||
    isDrawn(getComputedStyle(element, '::before'))
  );
}

function overlap(one: Element, other: Element): boolean {
  const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
  return (
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1
  );
}

function boxAround(input: Element): Element | undefined {
  const wrappers = wrappersOf(input).filter(
    (wrapper) =>
      wrapper.getBoundingClientRect().height <= MAX_BOX_HEIGHT &&
      !wrapper.matches('body, html, form, tr, li') &&
      [...wrapper.querySelectorAll('input, select, textarea')].every((it) => it === input || !it.checkVisibility()),
  );
  const outlined = hasOutline(input) && !isPinhole(input.parentElement) ? undefined : wrappers.find(hasOutline);
  if (!outlined) return undefined;
  const { width, height } = outlined.getBoundingClientRect();
  return wrappers.findLast((wrapper) => {
    const outer = wrapper.getBoundingClientRect();
    return outer.width <= width + 2 && outer.height <= height + 2;
  });
}

function ownText(element: Element): string {
  return oneLine([...element.childNodes].map((node) => (node instanceof Text ? node.data : '')).join(''));
}

/** A tag is a patch of colour that ends in something to remove it with. */
function isInTag(caption: Element, input: Element): boolean {
  return lineage(caption).some(
    (tag) =>
      !tag.contains(input) &&
      tag.lastElementChild !== null &&
      !tag.lastElementChild.contains(caption) &&
      !/[\p{L}\p{N}]/u.test(tag.lastElementChild.textContent) &&
      getComputedStyle(tag).backgroundColor !== CLEAR,
  );
}

/** Markup seldom tells a placeholder from a value, but it is paler. A value that is dimmed for now keeps its tooltip. */
function isPlaceholder(caption: Element, input: HTMLInputElement): boolean {
  if (referencedBy(input, 'aria-describedby').some((description) => holds(description, caption))) return true;
  if (input.disabled || caption.matches('[title], [title] > *')) return false;
  return isFaint(caption);
}

export const dropdownOf = memo((input: Element): Dropdown | undefined => {
  if (!(input instanceof HTMLInputElement) || input.role !== 'combobox') return undefined;
  const box = boxAround(input);
  if (!box) return undefined;
  const captions = [box, ...box.querySelectorAll('*')].filter((each) => {
    const aside = each.closest(NOT_VALUE);
    return /[\p{L}\p{N}]/u.test(ownText(each)) && !box.contains(aside) && isRendered(each) && overlap(each, box);
  });
  const isCaret =
    isPinhole(input.parentElement) || input.offsetWidth < CARET_WIDTH + input.value.length * CHARACTER_WIDTH;
  const isValue = (caption: Element): boolean =>
    caption !== box && (overlap(caption, input) || isInTag(caption, input));
  // Other words beside a field that has room for its own text are a label or a unit, and the box may be a whole row.
  if (!isCaret && !captions.every(isValue)) return undefined;
  const [first] = captions;
  const placeholder = first && captions.length === 1 && isPlaceholder(first, input) ? ownText(first) : '';
  return { input, box, values: placeholder ? [] : captions.map(ownText), placeholder, captions };
});

/** The dropdown of which this is the box, or a wrapper between the box and the input. */
export function dropdownWrappedBy(element: Element): Dropdown | undefined {
  const input = inputByWrapper(undefined).get(element);
  const dropdown = input && dropdownOf(input);
  return dropdown && holds(dropdown.box, element) ? dropdown : undefined;
}
