import { Bridge, type BrowserHook } from 'praisonai-browser/plugin';

/** Stops a bridge that `launch` started. One that the user started with `start` refuses the request. */
const stop: BrowserHook<'browser:stop'> = async ({ home, env }) => {
  const own = new Bridge({ home, env });
  await using bridge = own.lastAddress && (await own.connect().catch(() => undefined));
  if (!bridge) return undefined;
  const stopped = await bridge.request({ type: 'shutdown' }, 'shutting_down').catch(() => undefined);
  return stopped && `Stopped the bridge on port ${bridge.address.port}.`;
};

export default stop;
