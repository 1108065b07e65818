import { BrowserError } from '../../errors.js';
import { counted } from '../../text.js';
import { z } from '../../zod.js';
import { capture } from '../capture.js';
import { DEVICE_NAMES, DEVICES, type Emulation } from '../devices.js';
import { type Box, unsupported } from '../driver.js';
import { aimAt, located, whenReady } from '../locate.js';
import { elementsIn } from '../render.js';
import type { Point } from '../results.js';
import type { Turn } from '../turn.js';
import { count, defineAction, flag, target } from './define.js';

/** A browser draws nothing larger in one piece, so a longer page is scaled down to this. */
const MAX_PIXELS = 16_384;

/** The element's box in the main viewport. */
function boxOfTarget(turn: Turn, target: string): Promise<Box> {
  return whenReady(turn, target, undefined, async (element) => {
    if (!element.shown) await aimAt(turn, element);
    await turn.call(element.frameId, 'bringIntoView', element.id);
    await turn.call(element.frameId, 'nextFrame');
    const { x, y, width, height } = await turn.call(element.frameId, 'bringIntoView', element.id);
    let corners: (Point | undefined)[] = [
      { x, y },
      { x: x + width, y: y + height },
    ];
    const chain = turn.page.chainOf(element.frameId);
    for (const [index, frameId] of chain.slice(1).entries()) {
      corners = await Promise.all(
        corners.map((corner) => corner && turn.call(frameId, 'liftPoint', chain[index] as string, corner)),
      );
    }
    const [from, to] = corners;
    if (!from || !to) throw new BrowserError('NOT_OPERABLE', `${element.label} is in a frame that is not visible.`);
    return { ...from, width: to.x - from.x, height: to.y - from.y };
  });
}

/** Marks the controls on screen with their refs, and gives the frames that were marked. */
async function showLabels(turn: Turn): Promise<string[]> {
  const { lines } = await capture(turn, { extent: 0 });
  const byFrame = new Map<string, [number, string][]>();
  for (const line of lines.filter(({ place }) => place === 's')) {
    const labels = elementsIn(line).map(({ id }): [number, string] => [
      id,
      turn.pages.refs.of({ ...line.document, id }),
    ]);
    byFrame.set(line.document.frameId, [...(byFrame.get(line.document.frameId) ?? []), ...labels]);
  }
  await Promise.all([...byFrame].map(([frameId, labels]) => turn.call(frameId, 'showLabels', labels)));
  if (byFrame.size > 1) await Promise.all([...byFrame.keys()].map((frameId) => turn.call(frameId, 'nextFrame')));
  return [...byFrame.keys()];
}

/** Makes the page load all of itself, and says what a picture of it will lack even so. */
async function revealPage(turn: Turn): Promise<string[]> {
  const { mainFrame } = turn.page;
  const { loading, panes, isPartlyDrawn } = await turn.acrossNavigation(() => turn.call(mainFrame, 'revealPage'));
  const refs = panes.map((pane) => turn.pages.refs.of(located(turn, mainFrame, pane)));
  return [
    loading > 0 && `${counted(loading, 'picture')} had not loaded.`,
    refs.length > 0 &&
      `It shows only the part in view of what scrolls in ${refs.join(', ')}. Scroll there for the rest.`,
    isPartlyDrawn && 'The page draws only the rows in view. Scroll for the rest.',
  ].filter((note) => note !== false);
}

export const screenshot = defineAction({
  description: 'Take a screenshot',
  schema: z.strictObject({
    target: target.optional().describe('Only this element'),
    fullPage: flag('The whole page, not just the viewport'),
    format: z.enum(['png', 'jpeg']).optional().describe('Image format (default png)'),
    labels: flag('Mark each control with its ref'),
    maxSize: count('Scale down to fit this many pixels each way'),
  }),
  positional: ['target'],
  model: { fields: [] },
  mcp: { fields: ['target', 'fullPage', 'labels'] },
  phrases: ['(?:take a )?screenshot'],
  write: () => 'take a screenshot',
}).handle(async (turn, { target, fullPage, format = 'png', labels, maxSize = MAX_PIXELS }) => {
  const box = target === undefined ? undefined : await boxOfTarget(turn, target);
  const gaps = fullPage && !box ? await revealPage(turn) : [];
  const { pageWidth, pageHeight, pixelRatio, ...screen } = await turn.acrossNavigation(() =>
    turn.call(turn.page.mainFrame, 'viewport'),
  );
  const clip = box
    ? { ...box, x: box.x + screen.x, y: box.y + screen.y }
    : fullPage
      ? { x: 0, y: 0, width: pageWidth, height: pageHeight }
      : screen;
  const scale = Math.min(1, Math.min(maxSize, MAX_PIXELS) / Math.max(clip.width, clip.height));
  const beyondViewport = clip.width > screen.width || clip.height > screen.height;
  const labelled = labels ? await showLabels(turn) : [];
  try {
    const base64 = await turn.ask(() =>
      turn.driver.screenshot({ format, clip, scale, beyondViewport, isViewport: clip === screen, pixelRatio }),
    );
    const size = `${Math.round(clip.width * scale)} by ${Math.round(clip.height * scale)}`;
    return {
      message: [`Took a screenshot, ${size} pixels${scale < 1 ? ' (scaled down)' : ''}.`, ...gaps].join(' '),
      data: { base64, format, ...(gaps.length > 0 && { missing: gaps.join(' ') }) },
    };
  } finally {
    for (const frameId of labelled) turn.driver.call(frameId, 'hideLabels').catch(() => {});
  }
});

export const pdf = defineAction({
  description: 'Print the page as a PDF',
  schema: z.strictObject({ landscape: flag('Landscape pages') }),
}).handle(async (turn, { landscape = false }) => {
  const base64 = await turn.ask(() => turn.driver.pdf?.({ landscape }) ?? unsupported('print a PDF'));
  return { message: 'Printed the page as a PDF.', data: { base64 } };
});

export const viewport = defineAction({
  description: 'Set the viewport, or emulate a device',
  schema: z
    .strictObject({
      width: z.int().min(50).max(10_000).optional().describe('Width in pixels'),
      height: z.int().min(50).max(10_000).optional().describe('Height in pixels'),
      device: z.enum(DEVICE_NAMES).optional().describe('A device to emulate'),
    })
    .refine(({ width, height, device }) => Boolean(device) !== Boolean(width && height), 'give a size or a device'),
  positional: ['width', 'height'],
  changesPage: true,
  mcp: { fields: ['width', 'height', 'device'] },
  examples: [{ width: 1920, height: 1080 }, { device: 'iphone' }],
}).handle(async (turn, { width = 0, height = 0, device }) => {
  const emulation: Emulation = device ? DEVICES[device] : { width, height };
  if ((emulation.mobile || emulation.userAgent) && !turn.driver.emulatesDevices)
    unsupported('emulate a phone or tablet');
  const reload = emulation.userAgent ? ' Refresh for the site to see the new device.' : '';
  const message = `The viewport is ${emulation.width} by ${emulation.height}${device ? ` (${device})` : ''}.${reload}`;
  await turn.begin(turn.page.mainFrame);
  await turn.send(message, () => turn.driver.emulate(emulation));
  await turn.settle(true);
  return { message };
});
