// Decides whether an element can be acted on now, and where.
import type { Point } from '../../results.js';
import { type Found, present } from '../dom/locate.js';
import { openModal } from '../dom/modal.js';
import { elementOf } from '../dom/registry.js';
import { frameIdOf, ownerOf } from '../dom/revealed.js';
import { isDisabled } from '../dom/roles.js';
import { elementAt, holds, lineage } from '../dom/tree.js';
import { boxOf } from '../dom/visibility.js';
import { visibleMiddle } from './drag.js';
import { guardClick } from './press-check.js';
import { controlOver, describeCover, isShown, reach, wayToUncover, whyUnreachable } from './surface.js';

const MOVES = /transform|translate|scale|rotate|top|left|right|bottom|inset|margin|width|height/i;

export interface AimOptions {
  /** From the element's top left corner. */
  offset?: Point;
  /** A disabled control can still be hovered over. */
  evenDisabled?: boolean;
  evenCovered?: boolean;
  /** Catch the click that follows, should it land elsewhere. */
  guard?: boolean;
}

/**
 * `blocked` finishes the sentence that begins with the element's name. `cover` is a control that lies over it.
 * If the cover may be there only for the mouse, as a tooltip is, `restAt` is a place to move the mouse to.
 */
export type Aim = { point: Point } | { blocked: string; cover?: Found; restAt?: Point };

function isMoving(element: Element): boolean {
  return lineage(element).some((each) =>
    each.getAnimations().some(({ playState, effect }) => {
      const left = Number(effect?.getComputedTiming().endTime) - Number(effect?.getComputedTiming().localTime);
      const frames = effect instanceof KeyframeEffect ? effect.getKeyframes() : [];
      // What moves for long is clicked on the move; the guard catches a miss.
      return playState === 'running' && left < 2000 && frames.some((frame) => MOVES.test(Object.keys(frame).join()));
    }),
  );
}

function pointIn(element: Element, offset: Point): Point {
  const { left, top } = boxOf(element);
  return { x: left + offset.x, y: top + offset.y };
}

function aimAtOffset(element: Element, offset: Point): Point | undefined {
  const pointNow = (): Point => pointIn(element, offset);
  if (!elementAt(pointNow().x, pointNow().y)) {
    scrollBy({ left: pointNow().x - innerWidth / 2, top: pointNow().y - innerHeight / 2, behavior: 'instant' });
  }
  const point = pointNow();
  return holds(element, elementAt(point.x, point.y)) ? point : undefined;
}

export function aim(id: number, { offset, evenDisabled, evenCovered, guard }: AimOptions): Aim {
  const element = elementOf(id);
  if (evenCovered) return { point: offset ? pointIn(element, offset) : visibleMiddle(element) };
  if (!isShown(element)) return { blocked: 'is not visible. Open the menu, tab or section that holds it.' };
  const control = element instanceof HTMLLabelElement ? element.control : null;
  if (!evenDisabled && (isDisabled(element) || control?.matches(':disabled')))
    return { blocked: 'is disabled. The page may want something else done first.' };
  if (isMoving(element)) return { blocked: 'is still moving. Try again when it has come to rest.' };
  const reached = reach(element);
  if (!reached) {
    const modal = openModal();
    if (modal && !holds(modal, element)) return { blocked: describeCover(modal, element) };
    const isInert = lineage(element).some((each) => each.hasAttribute('inert'));
    if (isInert) return { blocked: 'is inert: the page has switched that part off.' };
    const cover = controlOver(element);
    return { blocked: whyUnreachable(element), cover: cover && present(cover), restAt: wayToUncover(element) };
  }
  const point = offset ? aimAtOffset(element, offset) : { x: reached.x, y: reached.y };
  if (!point)
    return {
      blocked: `has no reachable point at ${offset?.x}, ${offset?.y}. Positions count from its top left corner.`,
    };
  if (guard) guardClick(frameIdOf(element) ? 'any' : reached.surface);
  return { point };
}

/** How an element and those around it are turned, mirrored and stretched in the plane of the screen. */
function distortionOf(element: Element): DOMMatrix {
  return lineage(element).reduce((inner, each) => {
    const { transform, rotate, scale } = getComputedStyle(each);
    const [across = 1, down = across] = scale === 'none' ? [] : scale.split(' ').map(Number);
    const own = new DOMMatrix().rotate(Number.parseFloat(rotate) || 0).scale(across, down);
    return own.multiply(new DOMMatrix(transform || 'none')).multiply(inner);
  }, new DOMMatrix());
}

/** Where a point of a child frame lies in this one. */
export function liftPoint(frameId: string, inner: Point): Point | undefined {
  const owner = ownerOf(frameId);
  if (!(owner instanceof HTMLElement) || owner.offsetWidth === 0) return undefined;
  const box = owner.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = owner;
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  const { a, b, c, d } = distortionOf(owner);
  // However it is turned, its middle stays in the middle of its bounding box. That box also reveals any zoom.
  const x = owner.clientLeft + Number.parseFloat(paddingLeft) + inner.x - width / 2;
  const y = owner.clientTop + Number.parseFloat(paddingTop) + inner.y - height / 2;
  return {
    x: box.left + box.width * (0.5 + (a * x + c * y) / (Math.abs(a) * width + Math.abs(c) * height)),
    y: box.top + box.height * (0.5 + (b * x + d * y) / (Math.abs(b) * width + Math.abs(d) * height)),
  };
}

/** Carries a child frame's point into this frame, scrolling until nothing here covers it. */
export function aimThrough(frameId: string, inner: Point, guard: boolean): Aim {
  const owner = ownerOf(frameId);
  let point = liftPoint(frameId, inner);
  if (!owner || !point) return { blocked: 'is in a frame that is not visible.' };
  const isClear = (): boolean => point !== undefined && elementAt(point.x, point.y) === owner;
  if (!isClear()) {
    owner.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    point = liftPoint(frameId, inner);
  }
  for (const share of [0.5, 0.9, 0.1]) {
    if (!point || isClear()) break;
    scrollBy({ top: point.y - innerHeight * share, behavior: 'instant' });
    point = liftPoint(frameId, inner);
  }
  const cover = point && elementAt(point.x, point.y);
  if (!point || !cover) return { blocked: 'is in a part of its frame that cannot be scrolled onto the screen.' };
  if (cover !== owner) return { blocked: describeCover(cover, owner) };
  if (guard) guardClick('none');
  return { point };
}
