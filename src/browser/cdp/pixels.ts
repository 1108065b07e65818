// What a page looks like: pictures of it, and the screen that it is drawn on.
import type { Emulation } from '../../page/devices.js';
import type { PageDriver } from '../../page/driver.js';
import type { ScreenFrame } from '../../page/tab.js';
import type { Session } from './session.js';

export class Pixels {
  constructor(private readonly session: Session) {}

  async screenshot({
    format,
    clip,
    scale,
    beyondViewport,
    isViewport,
    pixelRatio,
  }: Parameters<PageDriver['screenshot']>[0]): Promise<string> {
    const { data } = await this.session.send('Page.captureScreenshot', {
      format,
      // A clip makes Chrome resize the view and back.
      clip: isViewport && scale === pixelRatio ? undefined : { ...clip, scale: scale / pixelRatio },
      captureBeyondViewport: beyondViewport,
      optimizeForSpeed: true,
    });
    return data;
  }

  async screencast(onFrame: (frame: ScreenFrame) => void): Promise<() => Promise<void>> {
    const stop = this.session.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
      this.session.notify('Page.screencastFrameAck', { sessionId });
      const time = metadata.timestamp ? metadata.timestamp * 1000 : Date.now();
      onFrame({ jpeg: data, width: metadata.deviceWidth, height: metadata.deviceHeight, time });
    });
    await this.session.send('Page.startScreencast', { format: 'jpeg', quality: 80 });
    return async () => {
      stop();
      this.session.notify('Page.stopScreencast');
    };
  }

  async pdf({ landscape }: { landscape: boolean }): Promise<string> {
    return (await this.session.send('Page.printToPDF', { landscape, printBackground: true })).data;
  }

  async emulate({ width, height, scale = 1, mobile = false, userAgent = '' }: Emulation): Promise<void> {
    await Promise.all([
      this.session.send('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: scale, mobile }),
      this.session.send('Emulation.setTouchEmulationEnabled', { enabled: mobile }),
      this.session.send('Emulation.setUserAgentOverride', { userAgent }),
    ]);
  }
}
