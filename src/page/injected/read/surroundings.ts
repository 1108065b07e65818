// What an element inherits while the page is read, and what that says about it.
import { hasRovingFocus, isDelegatedItem, itemsIn } from '../dom/delegation.js';
import { isPage, PHRASING } from '../dom/layout.js';
import { hasListeners } from '../dom/revealed.js';
import { hearsPresses, isDraggable, NATIVE_CONTROLS } from '../dom/roles.js';
import { referencedBy, rootOf } from '../dom/tree.js';
import { CLEAR, isRendered, WHITE } from '../dom/visibility.js';
import type { Place } from '../protocol.js';

const HAS_BEHAVIOUR = '[role], [contenteditable], [inert], [draggable], [onclick], [tabindex]';
const MORE_THAN_WORDS = `:not(${[...PHRASING]}), ${HAS_BEHAVIOUR}`;

/** What an element passes down to its content. */
export interface Surroundings {
  place: Place;
  style: CSSStyleDeclaration;
  outer: Surroundings | undefined;
  /** The colour behind it, once that has been asked for. */
  backdrop: string | undefined;
  /** Its text is indented off the page. */
  indented: boolean;
  hand: boolean;
  /** Inside something that reads as one line. */
  inline: boolean;
  /** Inside a label whose words are already a control's name. */
  muted: boolean;
  inControl: boolean;
  /** Inside a list whose listener serves its items. */
  delegates: boolean;
}

export function outermost(place: Place, style: CSSStyleDeclaration): Surroundings {
  const flags = { indented: false, hand: false, inline: false, muted: false, inControl: false, delegates: false };
  return { place, style, outer: undefined, backdrop: undefined, ...flags };
}

export function within(outer: Surroundings, style: CSSStyleDeclaration): Surroundings {
  const { place, indented, hand, inline, muted, inControl, delegates } = outer;
  return { place, style, outer, backdrop: undefined, indented, hand, inline, muted, inControl, delegates };
}

/** A link that runs on in text above or below the screen is there too, so its box has nothing to add. */
export function flowsOffScreen(role: string, style: CSSStyleDeclaration, { place }: Surroundings): boolean {
  return role === 'link' && (place === 'a' || place === 'b') && style.position === 'static' && style.opacity === '1';
}

export function backdropOf(around: Surroundings | undefined): string {
  if (!around) return WHITE;
  if (around.backdrop === undefined) {
    const { backgroundColor } = around.style;
    around.backdrop = backgroundColor === CLEAR ? backdropOf(around.outer) : backgroundColor;
  }
  return around.backdrop;
}

/** Most elements only style some words, and this spares them the questions that the others are asked. */
export function isMereText(element: Element, style: CSSStyleDeclaration, { hand }: Surroundings): boolean {
  return (
    !hasListeners(element) &&
    !element.matches(HAS_BEHAVIOUR) &&
    style.opacity === '1' &&
    (style.cursor === 'pointer') === hand
  );
}

/** Whether a link holds nothing but the words of its name, which need not be read a second time. */
export function isAllName(link: Element, name: string, { hand }: Surroundings): boolean {
  return (
    hand && name !== '' && link.textContent.trim() === name && !link.querySelector(MORE_THAN_WORDS) && isRendered(link)
  );
}

/** A named list that is a field of its own. The list of a dropdown is worked through the dropdown. */
export function isStandingList(element: Element): boolean {
  if (element.role !== 'listbox' || !element.matches(':not(select):is([aria-label], [aria-labelledby])')) return false;
  const popups = [...rootOf(element).querySelectorAll('[role=combobox], [aria-haspopup]')].flatMap((owner) => [
    owner,
    ...referencedBy(owner, 'aria-controls'),
    ...referencedBy(owner, 'aria-owns'),
  ]);
  const isPopup = popups.some((popup) => popup.contains(element));
  return !isPopup && isRendered(element);
}

export function looksClickable(element: Element, inner: Surroundings, outer: Surroundings): boolean {
  if (isPage(element)) return false;
  if (isDraggable(element) || (outer.delegates && isDelegatedItem(element))) return true;
  const hears = hearsPresses(element);
  if (
    hears &&
    !outer.inControl &&
    itemsIn(element).length > 0 &&
    (!inner.hand || element.matches('ul, ol, table, tbody'))
  ) {
    inner.delegates = true;
    return false;
  }
  if (!outer.inControl && (inner.hand ? !outer.hand || element.localName === 'a' : hasRovingFocus(element)))
    return true;
  // A listener on a container mostly serves the controls inside it.
  if (!hears || (!inner.hand && element.querySelector(NATIVE_CONTROLS))) return false;
  return !(outer.inControl && outer.hand && inner.hand) || element.hasAttribute('onclick');
}
