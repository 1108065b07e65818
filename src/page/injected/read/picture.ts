// Geometry and overlays for screenshots.

import type { Box } from '../../driver.js';
import { isPane, roomToScroll } from '../act/scroll.js';
import { nextFrame } from '../act/settle.js';
import { type Found, present } from '../dom/locate.js';
import { isOnTop } from '../dom/modal.js';
import { labelsOf } from '../dom/names.js';
import { elementOf } from '../dom/registry.js';
import { allElements } from '../dom/tree.js';
import { isPartlyDrawn } from '../dom/virtual.js';
import { boxOf } from '../dom/visibility.js';

export interface Viewport extends Box {
  pageWidth: number;
  pageHeight: number;
  pixelRatio: number;
}

export function viewport(): Viewport {
  const page = document.scrollingElement ?? document.documentElement;
  return {
    x: scrollX,
    y: scrollY,
    width: innerWidth,
    height: innerHeight,
    pageWidth: Math.max(page.scrollWidth, innerWidth),
    pageHeight: Math.max(page.scrollHeight, innerHeight),
    pixelRatio: devicePixelRatio,
  };
}

const MAX_SCREENS = 100;
const LOADING_PATIENCE_MS = 5000;
/** A smaller pane is a detail of the page, such as a text area. */
const PANE_SHARE = 0.15;

export interface Shortfall {
  /** How many pictures are still loading. */
  loading: number;
  /** Panes with content beyond their edges. */
  panes: Found[];
  isPartlyDrawn: boolean;
}

/** Scrolls down the page and back, so that what loads or fades in on coming into view is there. Says what still is not. */
export async function revealPage(): Promise<Shortfall> {
  const home = { left: scrollX, top: scrollY };
  const screens = Math.min(Math.ceil(viewport().pageHeight / innerHeight), MAX_SCREENS);
  for (let screen = 0; screens > 1 && screen < screens; screen++) {
    scrollTo({ top: screen * innerHeight, behavior: 'instant' });
    await nextFrame();
  }
  scrollTo({ ...home, behavior: 'instant' });
  await nextFrame();
  const elements = allElements();
  const isLoading = (element: Element): element is HTMLImageElement =>
    element instanceof HTMLImageElement && !element.complete && element.checkVisibility() && element.x < innerWidth;
  const fades = document.getAnimations().filter(({ effect }) => Number(effect?.getComputedTiming().endTime) < 2000);
  const arrivals = [
    ...elements.filter(isLoading).map((image) => image.decode()),
    ...fades.map(({ finished }) => finished),
  ];
  await Promise.race([Promise.allSettled(arrivals), new Promise((done) => setTimeout(done, LOADING_PATIENCE_MS))]);
  const page = document.scrollingElement ?? document.documentElement;
  const hidesContent = (pane: Element): boolean => {
    if (pane === page || pane.clientWidth * pane.clientHeight < innerWidth * innerHeight * PANE_SHARE) return false;
    const { before, after } = roomToScroll(pane, 'y');
    return before + after > 8 && isPane(pane, 'y', getComputedStyle(pane).overflowY);
  };
  return {
    loading: elements.filter(isLoading).length,
    panes: elements.filter(hidesContent).map((pane) => present(pane)),
    isPartlyDrawn: page.querySelector('[aria-rowindex], [data-index]') !== null && screens > 1 && isPartlyDrawn(page),
  };
}

export function bringIntoView(id: number): Box {
  const element = elementOf(id);
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const { x, y, width, height } = boxOf(element);
  return { x, y, width, height };
}

let overlay: HTMLElement | undefined;

export function showLabels(labels: [id: number, ref: string][]): void {
  hideLabels();
  const marks = labels.flatMap(([id, ref]) => {
    const element = elementOf(id);
    const shown = [element, ...labelsOf(element)].find((each) => isOnTop(each));
    if (!shown) return [];
    const { left, top, width, height } = boxOf(shown);
    const mark = document.createElement('div');
    mark.style.cssText = `position:fixed;left:${left}px;top:${top}px;width:${width}px;height:${height}px;outline:1px solid #d6006f`;
    const tag = mark.appendChild(document.createElement('span'));
    tag.textContent = ref;
    tag.style.cssText = `position:absolute;left:-1px;top:${top < 13 ? 0 : -13}px;padding:0 2px;font:bold 11px/13px monospace;color:#fff;background:#d6006f`;
    return mark;
  });
  overlay = document.createElement('div');
  overlay.style.cssText = 'all:initial;position:fixed;pointer-events:none';
  overlay.attachShadow({ mode: 'closed' }).append(...marks);
  // The top layer is the only place above a modal dialog.
  overlay.popover = 'manual';
  document.documentElement.append(overlay);
  overlay.showPopover();
}

export function hideLabels(): void {
  overlay?.remove();
  overlay = undefined;
}
