import { memo } from './memo.js';
import { lineage, parentOf } from './tree.js';

export const CLEAR = 'rgba(0, 0, 0, 0)';
export const WHITE = 'rgb(255, 255, 255)';

/** Control characters, and the zero-width and direction marks with which text can be hidden or reordered. */
const UNPRINTABLE = /[^\t-\r -~\xa0-\uffff]|[\xad\u200b\u202a-\u202e\u2060-\u2069\ufeff]|\udb40[\udc00-\udc7f]/g;
/** It passes over the single spaces that nearly all text has, which is several times quicker than `\s+`. */
const ODD_SPACING = /\s{2,}|[^\S ]/g;
/** Most text has nothing of either kind, and one search shows that. */
const UNUSUAL = /[^ -~]| {2}/;

export function printable(text: string): string {
  return text.replace(UNPRINTABLE, '');
}

export function singleSpaced(text: string): string {
  return text.replace(ODD_SPACING, ' ');
}

export function oneLine(text: string): string {
  return UNUSUAL.test(text) ? singleSpaced(printable(text)).trim().toWellFormed() : text.trim();
}

export function renderedText(element: Element): string {
  // biome-ignore lint/performance/useDomNodeTextContent: only innerText has the line breaks that a person sees.
  return (element as HTMLElement).innerText ?? '';
}

/** Whether it has a box that a mouse could reach. It may still be transparent. */
export function isRendered(element: Element): boolean {
  if (!element.checkVisibility({ visibilityProperty: true })) {
    return getComputedStyle(element).display === 'contents' && [...element.childNodes].some(hasArea);
  }
  return hasArea(element) || [...element.querySelectorAll(':scope > *')].some(isRendered);
}

function hasArea(node: Node): boolean {
  const { width, height } = boxOf(node);
  // The box of a level or upright SVG line leaves out its stroke.
  return node instanceof SVGGeometryElement ? width > 0 || height > 0 : width > 0 && height > 0;
}

/** A node's box; for one that has none of its own, that of its content. */
export function boxOf(node: Node): DOMRect {
  const own = node instanceof Element ? node.getBoundingClientRect() : undefined;
  if (own && own.width > 0 && own.height > 0) return own;
  const range = document.createRange();
  range.selectNodeContents(node);
  const content = range.getBoundingClientRect();
  return content.width > 0 || !own ? content : own;
}

/** The ways to keep a rendered box out of sight: squeezed shut, clipped away, or moved off the page. */
export function isTuckedAway(style: CSSStyleDeclaration, box: DOMRect, position = style.position): boolean {
  const { width, height } = box;
  if ((width <= 1 || height <= 1) && (height <= 1 ? style.overflowY : style.overflowX) !== 'visible') {
    return true;
  }
  if (width === 0 && height === 0 && (style.transform !== 'none' || style.scale !== 'none')) return true;
  if (position === 'static') return box.right <= 0 && box.width > 0 && style.transform !== 'none';
  if (position !== 'absolute' && position !== 'fixed') return box.right + scrollX < -1000;
  if (/^rect\([01]px,? [01]px,? [01]px/.test(style.clip) || /^inset\((50|100)%/.test(style.clipPath)) return true;
  if (width === 0 || height === 0) return false;
  if (position === 'fixed') {
    return (
      box.right <= 0 ||
      box.bottom <= 0 ||
      box.left >= innerWidth ||
      (box.top >= innerHeight && style.transform !== 'none')
    );
  }
  return (box.right + scrollX <= 0 && style.direction === 'ltr') || Number.parseFloat(style.top) < -900;
}

export function hasInk(style: CSSStyleDeclaration, color = style.color): boolean {
  if (style.visibility !== 'visible' || Number.parseFloat(style.fontSize) < 2) return false;

  // Gradient text is transparent, and is painted by its background.
  return !(color.startsWith('rgba') && color.endsWith(', 0)')) || style.backgroundClip === 'text';
}

/** Whether its text has the colour of what it is drawn on. Anything layered or pictured gets the benefit of the doubt. */
export function isCamouflaged(element: Element, color: string): boolean {
  for (const around of lineage(element)) {
    const { backgroundColor, backgroundImage, position, display, textShadow } = getComputedStyle(around);
    if (backgroundImage !== 'none' || textShadow !== 'none' || around instanceof SVGElement) return false;
    if (backgroundColor !== CLEAR) return backgroundColor === color;
    if (position !== 'static' || display.endsWith('grid')) return false;
  }
  return color === WHITE && window === top && !getComputedStyle(document.documentElement).colorScheme.includes('dark');
}

function showsContent(element: Element): boolean {
  const style = getComputedStyle(element);
  if (style.display === 'contents' || element === document.body || element === document.documentElement) return true;
  return style.opacity !== '0' && !isTuckedAway(style, element.getBoundingClientRect());
}

/** Whether a person can see it, at least after scrolling. */
export const isSeen = (element: Element): boolean => isRendered(element) && lineage(element).every(showsContent);

const showsAllTheWayUp: (element: Element | undefined) => boolean = memo(
  (element) => element === undefined || (showsContent(element) && showsAllTheWayUp(parentOf(element))),
);

/** The same, for asking about all the controls of a page at once: each ancestor is measured only once. */
export const readsAsSeen = (element: Element): boolean => isRendered(element) && showsAllTheWayUp(element);
