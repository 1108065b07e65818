// Parts that react to the mouse, and yet are nothing to offer.
import { isLabelOperated } from '../dom/roles.js';

const SCROLLBAR_WIDTH = 16;

/** The box or dot that is drawn in place of the checkbox or radio next to it. */
function isStandIn(element: Element): boolean {
  const own = element.getBoundingClientRect();
  return [element.previousElementSibling, element.nextElementSibling].some((input) => {
    if (!input || !isLabelOperated(input)) return false;
    const { left, right, top, bottom } = input.getBoundingClientRect();
    return right >= own.left && left <= own.right && bottom >= own.top && top <= own.bottom;
  });
}

/** The track of a scrollbar that the page draws itself. */
export function isScrollbarTrack(track: Element): boolean {
  const { width, height } = track.getBoundingClientRect();
  const isThin = Math.min(width, height) <= SCROLLBAR_WIDTH && Math.max(width, height) > SCROLLBAR_WIDTH * 4;
  const pane = track.parentElement?.getBoundingClientRect();
  const isAlongPane = pane !== undefined && Math.min(pane.width, pane.height) > SCROLLBAR_WIDTH * 3;
  const hasThumb = track.childElementCount === 1 && !track.textContent.trim();
  return (
    track.role === 'scrollbar' || (isThin && isAlongPane && hasThumb && getComputedStyle(track).position === 'absolute')
  );
}

/** Asked only of what has neither a name nor content. */
export function isOrnament(element: Element): boolean {
  return isStandIn(element) || [element, element.parentElement].some((each) => each && isScrollbarTrack(each));
}
