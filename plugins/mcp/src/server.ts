import { once } from 'node:events';
import { Server } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { type BrowserError, guard, type Tab, Toolbox } from 'praisonai-browser/plugin';
import { callTool } from './calls.js';
import { describeServer, listTools } from './tools.js';

export interface ServerOptions {
  version: string;
  permissions: Toolbox['permissions'];
  /** Words an error. Options are named as flags, since the user sets them on this server's command line. */
  explain(error: unknown): BrowserError;
  /** Added to the first result, since clients keep a server's standard error out of sight. */
  notice?: string;
  signal: AbortSignal;
  warn(message: string): void;
}

function createServer(tab: Tab, { version, permissions, notice, explain }: ServerOptions): Server {
  const guarded = guard(tab, permissions, {
    async onOffLimits(error) {
      // The extension leaves its tab open when it lets go, and would take the same page, with part of a secret, again.
      if (error.code === 'NOT_APPLIED') await tab.perform({ action: 'navigate', url: 'about:blank' }).catch(() => {});
      await tab.close();
      error.message += ' The page was closed.';
    },
  });
  const toolbox = new Toolbox(permissions);
  const server = new Server(
    { name: 'praisonai-browser', version },
    { capabilities: { tools: {} }, instructions: describeServer(toolbox) },
  );
  server.setRequestHandler('tools/list', () => ({ tools: listTools(toolbox) }));
  const notices = notice ? [{ type: 'text' as const, text: notice }] : [];
  // Models send several calls at once and mean them in order.
  let previous: Promise<unknown> = Promise.resolve();
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    const called = previous.then(() => callTool({ tab: guarded, toolbox, explain }, params, mcpReq.signal));
    previous = called;
    const result = await called;
    return { ...result, content: [...result.content, ...notices.splice(0)] };
  });
  return server;
}

/** Serves one client, of any protocol revision, on standard input and output until it hangs up or `signal` is aborted. */
export async function serve(tab: Tab, options: ServerOptions): Promise<void> {
  const { signal, warn } = options;
  const transport = new StdioServerTransport();
  const connection = serveStdio(() => createServer(tab, options), {
    transport,
    onerror: (error) => warn(error.message),
  });
  const ended = Promise.withResolvers<void>();
  // The SDK has no event for the end of a connection, so its own handler is wrapped.
  const { onclose } = transport;
  transport.onclose = (): void => {
    onclose?.();
    ended.resolve();
  };
  if (!signal.aborted) await Promise.race([ended.promise, once(signal, 'abort')]);
  // This also aborts the calls that are under way.
  await connection.close();
}
