// The areas of an image map have no boxes of their own: they lie on the image that uses the map.
import type { Point } from '../../results.js';
import { rootOf } from './tree.js';

const SAMPLES = 9;

export function areasOn(image: Element): HTMLAreaElement[] {
  const name = image.getAttribute('usemap')?.replace(/^#/, '');
  const map = name && [...rootOf(image).querySelectorAll('map')].find((each) => [each.name, each.id].includes(name));
  return map ? [...map.querySelectorAll<HTMLAreaElement>('area[href]')] : [];
}

export function imageOf(area: Element): Element | undefined {
  if (area.localName !== 'area') return undefined;
  const images = [...rootOf(area).querySelectorAll('img[usemap]')];
  return images.find((image) => image.checkVisibility() && areasOn(image).includes(area as HTMLAreaElement));
}

/** An area's shape, and the corners of it or of the rectangle around it. */
function outlineOf({ coords, shape }: HTMLAreaElement, image: Element): { path: Path2D; corners: number[] } {
  const numbers = shape === 'default' ? [0, 0, image.clientWidth, image.clientHeight] : coords.match(/-?[\d.]+/g);
  const corners = numbers?.map(Number) ?? [];
  const [x = 0, y = 0, third = 0, fourth = 0] = corners;
  const path = new Path2D(/^poly/i.test(shape) ? `M${corners.join(' ')}Z` : '');
  if (/^circ/i.test(shape)) {
    path.arc(x, y, third, 0, 2 * Math.PI);
    return { path, corners: [x - third, y - third, x + third, y + third] };
  }
  if (!/^poly/i.test(shape)) path.rect(x, y, third - x, fourth - y);
  return { path, corners };
}

/** Points on an area, from its middle on. Where areas overlap, the first in the map takes the click. */
export function spotsOnArea(area: HTMLAreaElement, image: Element): Point[] {
  const { left, top } = image.getBoundingClientRect();
  const { path, corners } = outlineOf(area, image);
  const areas = areasOn(image);
  const over = areas.slice(0, areas.indexOf(area)).map((each) => outlineOf(each, image).path);
  const canvas = new OffscreenCanvas(1, 1).getContext('2d');
  const along = (axis: number): number[] => {
    const values = corners.filter((_, index) => index % 2 === axis);
    const [from, to] = [Math.min(...values), Math.max(...values)];
    const shares = Array.from({ length: SAMPLES }, (_, index) => ((index + SAMPLES / 2) % SAMPLES) / SAMPLES);
    return shares.map((share) => from + (to - from) * share);
  };
  return along(1)
    .flatMap((y) => along(0).map((x) => ({ x, y })))
    .filter(({ x, y }) => [...over, path].find((each) => canvas?.isPointInPath(each, x, y, 'evenodd')) === path)
    .map(({ x, y }) => ({ x: left + x, y: top + y }));
}
