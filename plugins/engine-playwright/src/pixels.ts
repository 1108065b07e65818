import type { Page } from 'playwright';
import type { PageDriver } from 'praisonai-browser/plugin';
import type { ScreenFrame } from './types.js';

type ScreenshotOptions = Parameters<PageDriver['screenshot']>[0];

export async function takeScreenshot(page: Page, options: ScreenshotOptions): Promise<string> {
  const { format, clip, scale, beyondViewport, pixelRatio } = options;
  const origin = beyondViewport ? { x: 0, y: 0 } : await page.evaluate(() => ({ x: scrollX, y: scrollY }));
  const image = await page.screenshot({
    type: format,
    clip: { ...clip, x: clip.x - origin.x, y: clip.y - origin.y },
    fullPage: beyondViewport,
    caret: 'initial',
  });
  const base64 = image.toString('base64');
  if (scale === pixelRatio) return base64;
  const size = {
    width: Math.max(1, Math.round(clip.width * scale)),
    height: Math.max(1, Math.round(clip.height * scale)),
  };
  return page.evaluate(resizeImage, { base64, format, ...size });
}

/** Runs in the page, since Playwright cannot scale a screenshot. */
async function resizeImage(image: { base64: string; format: string; width: number; height: number }): Promise<string> {
  const bytes = Uint8Array.from(atob(image.base64), (character) => character.charCodeAt(0));
  const canvas = document.createElementNS('http://www.w3.org/1999/xhtml', 'canvas') as HTMLCanvasElement;
  canvas.width = image.width;
  canvas.height = image.height;
  const resizing = { resizeWidth: image.width, resizeHeight: image.height, resizeQuality: 'high' } as const;
  canvas.getContext('2d')?.drawImage(await createImageBitmap(new Blob([bytes]), resizing), 0, 0);
  return canvas.toDataURL(`image/${image.format}`).replace(/^.*?,/, '');
}

export async function startScreencast(page: Page, onFrame: (frame: ScreenFrame) => void): Promise<() => Promise<void>> {
  await page.screencast.start({
    size: page.viewportSize() ?? undefined,
    onFrame: ({ data, viewportWidth, viewportHeight }) =>
      onFrame({ jpeg: data.toString('base64'), width: viewportWidth, height: viewportHeight, time: Date.now() }),
  });
  return async () => {
    if (!page.isClosed()) await page.screencast.stop();
  };
}
