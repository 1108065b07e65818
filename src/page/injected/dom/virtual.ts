// A virtual list draws only the rows in view, and leaves empty room for the others.
import { allElements } from './tree.js';

/** Less empty room than this is padding. */
const SLACK = 100;
const PICTURES = /^(img|svg|canvas|video|iframe|input|textarea|select|embed|object)$/;

const shows = (element: Element): boolean =>
  PICTURES.test(element.localName) ||
  [...element.childNodes].some((node) => node instanceof Text && node.data.trim() !== '');

function edgeOf(pane: Element, side: 'firstElementChild' | 'lastElementChild'): Element[] {
  let leaf = pane;
  for (let next = leaf[side]; next && !shows(leaf); next = leaf[side]) leaf = next;
  return shows(leaf) ? [leaf] : [];
}

export function isPartlyDrawn(pane: Element): boolean {
  const leavesRoom = (drawn: Element[]): boolean => {
    const boxes = drawn.map((each) => each.getBoundingClientRect()).filter(({ height }) => height > 0);
    const top = boxes.reduce((least, box) => Math.min(least, box.top), Number.POSITIVE_INFINITY);
    const bottom = boxes.reduce((most, box) => Math.max(most, box.bottom), Number.NEGATIVE_INFINITY);
    return pane.scrollHeight - (bottom - top) > SLACK;
  };
  // The first and last things in most panes span them, which spares measuring the rest.
  if (!leavesRoom([...edgeOf(pane, 'firstElementChild'), ...edgeOf(pane, 'lastElementChild')])) return false;
  const drawn = allElements(pane).filter(shows);
  return drawn.length > 2 && leavesRoom(drawn);
}
