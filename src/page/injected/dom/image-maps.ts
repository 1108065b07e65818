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

/** Points across the rectangle around an area, its middle first. Hit testing tells which of them are on it. */
export function spotsOnArea({ coords, shape }: HTMLAreaElement, image: Element): Point[] {
  const { left, top, width, height } = image.getBoundingClientRect();
  const numbers = coords.match(/-?[\d.]+/g)?.map(Number) ?? [];
  const [x = 0, y = 0, radius = 0] = numbers;
  let corners = /^circ/i.test(shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  if (shape === 'default') corners = [0, 0, width, height];
  const along = (axis: number): number[] => {
    const values = corners.filter((_, index) => index % 2 === axis);
    const [from, to] = [Math.min(...values), Math.max(...values)];
    const shares = Array.from({ length: SAMPLES }, (_, index) => ((index + SAMPLES / 2) % SAMPLES) / SAMPLES);
    return shares.map((share) => from + (to - from) * share);
  };
  return along(1).flatMap((down) => along(0).map((across) => ({ x: left + across, y: top + down })));
}
