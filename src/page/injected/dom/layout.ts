// What an element's styles and box mean for someone who reads the page.

import { shorten } from '../../../text.js';
import { isPane, roomToScroll } from '../act/scroll.js';
import { FRAME, PARTLY_DRAWN } from '../protocol.js';
import {
  holdsClearSections,
  isDrawnByOthers,
  isEditorChrome,
  isFormCopy,
  isPinhole,
} from '../widgets/hidden-inputs.js';
import { isOnTop } from './modal.js';
import { labelsOf } from './names.js';
import { frameIdOf, shadowOf } from './revealed.js';
import { isLabelOperated } from './roles.js';
import { childrenOf, forEachPart } from './tree.js';
import { isPartlyDrawn } from './virtual.js';
import { hasInk, isRendered, isTuckedAway, oneLine } from './visibility.js';

export const PHRASING = new Set(['span', 'code', 'em', 'strong', 'b', 'i', 'small', 'sup', 'sub']);

const ESCAPE_DEPTH = 5;
const FAINTEST_OPACITY = 0.05;
/** A flex or grid box no taller than this reads as one line. */
const ONE_ROW_HEIGHT = 64;
/** A taller table row lays out a page, and holds no record. */
const LAYOUT_ROW_HEIGHT = 240;

export const isPage = ({ localName }: Element): boolean => localName === 'body' || localName === 'html';

/** A drawer that has been slid out of the box that clips it, or off the side of the screen. */
function isShutDrawer(element: Element, style: CSSStyleDeclaration, box: DOMRect, position: string): boolean {
  if ((position !== 'absolute' && position !== 'fixed') || box.width === 0) return false;
  const frame = (element as HTMLElement).offsetParent;
  const { clientWidth } = document.documentElement;
  if (position === 'fixed') return !frame && (box.left >= clientWidth || box.top >= innerHeight);
  if (!frame || (style.transform === 'none' && style.translate === 'none')) return false;
  const edges = isPage(frame) ? { left: 0, right: clientWidth } : frame.getBoundingClientRect();
  return (
    (box.left >= edges.right - 1 || box.right <= edges.left + 1) &&
    /hidden|clip/.test(getComputedStyle(frame).overflowX)
  );
}

/** Whether it is clear for now, in the flow of the page below the screen, as what fades in on scrolling is. */
export const awaitsScroll = (style: CSSStyleDeclaration, box: DOMRect | undefined): boolean =>
  box !== undefined && box.top > innerHeight && style.opacity === '0' && !/fixed|absolute/.test(style.position);

function isClear(element: Element, style: CSSStyleDeclaration, box: DOMRect | undefined): boolean {
  // A transparent input lies over, or in, its styled stand-in.
  if (isLabelOperated(element) || element.matches('select, input[role=combobox], input[type=range]'))
    return isFormCopy(element) || !isRendered(element) || (element.role !== 'combobox' && (box?.right ?? 0) < 0);
  return !(awaitsScroll(style, box) && style.transitionDuration !== '0s') && !holdsClearSections(element);
}

export function isHidden(element: Element, style: CSSStyleDeclaration, box: DOMRect | undefined): boolean {
  if (isPage(element)) return false;
  const isFaded = Number(style.opacity) < FAINTEST_OPACITY;
  if (isFaded && isClear(element, style, box)) return isFormCopy(element) || !isDrawnByOthers(element);
  if (!box || (isFaded && element.matches('input, select'))) return false;
  const { position } = style;
  if (isTuckedAway(style, box, position)) {
    const isUnlabelled = isLabelOperated(element) && labelsOf(element).length === 0 && box.right > 0;
    return (
      isFormCopy(element) || !(isUnlabelled || element.matches('input[role=combobox]') || isDrawnByOthers(element))
    );
  }
  if (box.height <= 1 && style.contentVisibility === 'hidden') return true;
  return isShutDrawer(element, style, box, position) || isEditorChrome(element);
}

/** A box that is squeezed shut does not clip what is fixed inside it, such as a toast. */
export function escapeesOf(element: Element, style: CSSStyleDeclaration, box: DOMRect): Element[] {
  if ((box.height > 1 && box.width > 1) || style.opacity !== '1') return [];
  const search = (parent: Element, depth: number): Element[] =>
    childrenOf(parent).flatMap((child) => {
      const isKeptHere = child.localName === 'textarea' || (child.localName === 'input' && isPinhole(parent));
      if (isKeptHere && isDrawnByOthers(child)) return child;
      const { position, display, opacity } = getComputedStyle(child);
      if (display === 'none' || opacity === '0') return [];
      if ((position === 'fixed' || position === 'absolute') && isOnTop(child)) return child;
      return depth < ESCAPE_DEPTH ? search(child, depth + 1) : [];
    });
  return search(element, 1);
}

export function readsAsOneLine(element: Element, display: string, style: CSSStyleDeclaration, box: DOMRect): boolean {
  if (display === 'table-row' || (element.role === 'row' && box.height > 0)) return box.height < LAYOUT_ROW_HEIGHT;
  if (display === 'block' || box.height > ONE_ROW_HEIGHT || box.height === 0) return false;
  if (display === 'list-item') return !element.querySelector('li, pre, br, h1, h2, h3, h4, h5, h6');
  const isRow =
    display.endsWith('grid') ||
    display === 'inline-block' ||
    (display.endsWith('flex') && style.flexDirection.startsWith('row'));
  return isRow && !element.querySelector('h1, h2, h3, h4, h5, h6');
}

/** Which ways a pane can still be scrolled, if it is one. */
export function moreInPane(element: Element, style: CSSStyleDeclaration): string {
  const { overflowY } = style;
  if (overflowY === 'visible' || element === document.documentElement || !isPane(element, 'y', overflowY)) return '';
  const { before, after } = roomToScroll(element, 'y');
  const ways = [before > 8 && 'above', after > 8 && 'below'].filter(Boolean).join(' and ');
  return ways && isPartlyDrawn(element) ? `${ways}, ${PARTLY_DRAWN}` : ways;
}

/** The line that stands for an iframe or an embedded object. */
export function frameLine(owner: Element): string {
  const { width, height } = owner.getBoundingClientRect();
  if (width <= 1 || height <= 1 || getComputedStyle(owner).visibility !== 'visible') return '';
  const source = oneLine(owner.getAttribute('src') ?? owner.getAttribute('data') ?? '');
  if (owner.getAttribute('type') === 'application/pdf' || /\.pdf($|[?#])/i.test(source)) {
    const url = URL.parse(source, document.baseURI)?.href ?? source;
    return `(An embedded PDF. To save it, navigate to ${shorten(url, 300)})`;
  }
  const frameId = frameIdOf(owner);
  if (frameId) return FRAME + frameId;
  return owner.localName.endsWith('frame') ? `(A frame that could not be read: ${shorten(source, 100)})` : '';
}

const showsText = (style: CSSStyleDeclaration): boolean => style.opacity !== '0' && hasInk(style);

function isOnlyColoured(pre: Element): boolean {
  for (let child = pre.firstElementChild; child; child = child.nextElementSibling) {
    if (!PHRASING.has(child.localName) || shadowOf(child)) return false;
    const style = getComputedStyle(child);
    if (style.display !== 'inline' || !showsText(style) || !isOnlyColoured(child)) return false;
  }
  return true;
}

function shownText(element: Element): string {
  let text = '';
  forEachPart(element, (child) => {
    if (typeof child === 'string') {
      text += child;
      return;
    }
    const style = getComputedStyle(child);
    const { display } = style;
    if (display !== 'none' && showsText(style)) text += shownText(child);
    if (display === 'block' || child.localName === 'br') text += '\n';
  });
  return text;
}

/** The visible text of a `pre`, with its own spacing. That of highlighted code is had without touching a text node. */
export function preformattedText(pre: Element): string {
  return isOnlyColoured(pre) ? pre.textContent : shownText(pre);
}
