import { type BrowserHook, connectBridge, readBridgeRecord } from 'praisonai-browser/plugin';

/** A bridge that someone started with `start` refuses, and stays. */
const stop: BrowserHook<'browser:stop'> = async ({ home, env }) => {
  if (!readBridgeRecord(home)) return undefined;
  const bridge = await connectBridge({ home, env }).catch(() => undefined);
  if (!bridge) return undefined;
  const stopped = await bridge.request({ type: 'shutdown' }, 'shutting_down').catch(() => undefined);
  await bridge.close();
  return stopped && `Stopped the bridge on port ${bridge.address.port}.`;
};

export default stop;
