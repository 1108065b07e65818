// What a page looks like: pictures of it, and the screen that it is drawn on.
import type { Emulation } from '../../page/devices.js';
import type { PageDriver } from '../../page/driver.js';
import type { ScreenFrame } from '../../page/tab.js';
import type { Session } from './session.js';

export async function screenshot(session: Session, options: Parameters<PageDriver['screenshot']>[0]): Promise<string> {
  const { format, clip, scale, beyondViewport, isViewport, pixelRatio } = options;
  const { data } = await session.send('Page.captureScreenshot', {
    format,
    // A clip makes Chrome resize the view and back.
    clip: isViewport && scale === pixelRatio ? undefined : { ...clip, scale: scale / pixelRatio },
    captureBeyondViewport: beyondViewport,
    optimizeForSpeed: true,
  });
  return data;
}

export async function screencast(
  session: Session,
  onFrame: (frame: ScreenFrame) => void,
): Promise<() => Promise<void>> {
  const stop = session.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
    session.notify('Page.screencastFrameAck', { sessionId });
    const time = metadata.timestamp ? metadata.timestamp * 1000 : Date.now();
    onFrame({ jpeg: data, width: metadata.deviceWidth, height: metadata.deviceHeight, time });
  });
  await session.send('Page.startScreencast', { format: 'jpeg', quality: 80 });
  return async () => {
    stop();
    session.notify('Page.stopScreencast');
  };
}

export async function pdf(session: Session, { landscape }: { landscape: boolean }): Promise<string> {
  return (await session.send('Page.printToPDF', { landscape, printBackground: true })).data;
}

export async function emulate(
  session: Session,
  { width, height, scale = 1, mobile = false, userAgent = '' }: Emulation,
): Promise<void> {
  await Promise.all([
    session.send('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: scale, mobile }),
    session.send('Emulation.setTouchEmulationEnabled', { enabled: mobile }),
    session.send('Emulation.setUserAgentOverride', { userAgent }),
  ]);
}
