// Geometry and overlays for screenshots.
import type { Box } from '../../driver.js';
import { isOnTop } from '../dom/modal.js';
import { labelsOf } from '../dom/names.js';
import { elementOf } from '../dom/registry.js';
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
