import type { Pages } from './pages.js';
import type { ScreenFrame } from './tab.js';

/** Streams whichever page is current. */
export async function followScreen(pages: Pages, onFrame: (frame: ScreenFrame) => void): Promise<() => Promise<void>> {
  let streaming: Promise<(() => Promise<void>) | undefined> = Promise.resolve(
    await (await pages.current()).driver.screencast(onFrame),
  );
  // The page that was left may have closed, and the next may do so before it is reached.
  const stop = async (): Promise<void> => (await streaming)?.().catch(() => {});
  const stopFollowing = pages.switched.on((id) => {
    streaming = stop()
      .then(async () => (await pages.get(id)).driver.screencast(onFrame))
      .catch(() => undefined);
  });
  return () => {
    stopFollowing();
    return stop();
  };
}
