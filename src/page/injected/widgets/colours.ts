// Colours as they are drawn. The browser converts them, so any notation works.
import { lineage } from '../dom/tree.js';
import { CLEAR } from '../dom/visibility.js';

/** react-select, MUI, Element Plus and Tailwind's greys draw a placeholder with less contrast than this. */
const FAINT_CONTRAST = 5.5;

/** The red, green and blue of these colours, each painted over the one before. */
function painted(colours: string[]): number[] {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!canvas) return [];
  for (const colour of colours) {
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
  }
  return [...canvas.getImageData(0, 0, 1, 1).data.slice(0, 3)];
}

export const hexOf = (colour: string): string =>
  `#${painted(['white', colour])
    .map((channel) => channel.toString(16).padStart(2, '0'))
    .join('')}`;

function luminanceOf(colours: string[]): number {
  const [red = 0, green = 0, blue = 0] = painted(colours).map((channel) => ((channel / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
}

/** Whether the text is grey, and stands out little from what is behind it, on a light page or a dark one. */
export function isFaint(element: Element): boolean {
  const page = getComputedStyle(document.documentElement).colorScheme === 'dark' ? '#121212' : 'white';
  const grounds = lineage(element).map((each) => getComputedStyle(each).backgroundColor);
  const behind = [page, ...grounds.filter((colour) => colour !== CLEAR).reverse()];
  const ink = [...behind, getComputedStyle(element).color];
  const [text, ground] = [luminanceOf(ink), luminanceOf(behind)];
  const isGrey = Math.max(...painted(ink)) - Math.min(...painted(ink)) < 48;
  return isGrey && Math.max(text / ground, ground / text) < FAINT_CONTRAST;
}
