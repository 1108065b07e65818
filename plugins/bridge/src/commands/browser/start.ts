import { Flags } from '@oclif/core';
import { BaseCommand, Bridge, BrowserError, examplesOf, type Reply, sharedFlags } from 'praisonai-browser/plugin';
import { BrowserServer } from '../../server.js';

const IDLE_CHECK_MS = 60_000;
/** Long enough to load the extension by hand. */
const IDLE_CHECKS_BEFORE_EXIT = 15;

export default class Start extends BaseCommand {
  static override summary = 'Start the bridge between the Chrome extension and this machine';
  static override description = 'It runs until Ctrl+C. Goals from the side panel use its model and its API key.';
  static override examples = examplesOf('', '--port 9000 --model gpt-6-luna');
  static override flags = {
    port: Flags.integer({
      char: 'p',
      description: `The port to listen on (default ${Bridge.defaultPort}; 0 picks a free one)`,
      helpValue: 'PORT',
      min: 0,
      max: 65_535,
    }),
    host: Flags.string({ char: 'H', description: 'The address to listen on', helpValue: 'HOST', default: '127.0.0.1' }),
    model: Flags.string({ char: 'm', description: 'The model for sessions that name none', helpValue: 'NAME' }),
    'max-steps': Flags.integer({
      description: 'The step limit for sessions that name none',
      helpValue: 'N',
      default: sharedFlags.run['max-steps'].default,
      min: 1,
    }),
    verbose: Flags.boolean({ char: 'v', description: 'Log connections and sessions' }),
    // How `launch` starts it: `close --all` stops it, and so does a long time with nothing connected.
    background: Flags.boolean({ hidden: true }),
  };

  async run(): Promise<Reply> {
    const { flags } = await this.parse(Start);
    const { env, signal } = this.caller;
    const bridge = new Bridge({ home: this.settings.home, env });
    // Other state folders reuse their last port, since the default folder's bridge may need the default one.
    const usualPort = bridge.ownsDefaultPort ? undefined : bridge.lastAddress?.port;
    const server = new BrowserServer({
      port: flags.port ?? usualPort,
      host: flags.host,
      model: flags.model,
      maxSteps: flags['max-steps'],
      env,
      stoppable: flags.background,
      onLog: flags.verbose ? (line) => this.logToStderr(line) : undefined,
      onWarning: (line) => this.warn(line),
    });
    const extension = bridge.placeExtension();
    try {
      await server.startBackground();
    } catch (error) {
      if (!(error instanceof BrowserError) || (error.cause as NodeJS.ErrnoException)?.code !== 'EADDRINUSE')
        throw error;
      const running = await new Bridge(bridge, server.port).connect().catch(() => Promise.reject(error));
      await running.close();
      const url = Bridge.urlsOf(running.address).socket;
      return { text: `The bridge is already running at ${url}`, json: { url, port: server.port, started: false } };
    }

    const url = Bridge.urlsOf(server).socket;
    if (signal.aborted) await server.stop();
    signal.addEventListener('abort', () => void server.stop());
    if (flags.background) stopWhenIdle(server);
    // The reply says that it is ready. The server then keeps the process alive.
    const text = `PraisonAI Browser bridge listening on ${url}
   Health: ${Bridge.urlsOf(server).health}
   Extension: load ${extension} at chrome://extensions (Developer mode, Load unpacked)
Press Ctrl+C to stop.`;
    return { text, json: { url, port: server.port, started: true, extension } };
  }
}

function stopWhenIdle(server: BrowserServer): void {
  let idleChecks = 0;
  setInterval(() => {
    idleChecks = server.health.connections > 0 ? 0 : idleChecks + 1;
    if (idleChecks >= IDLE_CHECKS_BEFORE_EXIT) void server.stop();
  }, IDLE_CHECK_MS).unref();
}
