import { once } from 'node:events';
import { CLIENT_CAPABILITIES_META_KEY, type ClientCapabilities, Server } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { type BrowserError, guard, type Tab, type Toolbox } from 'praisonai-browser/plugin';
import { callTool } from './calls.js';
import { Call } from './questions.js';
import { describeServer, listTools, MAX_BATCH_ACTIONS } from './tools.js';

export interface ServerOptions {
  version: string;
  toolbox: Toolbox;
  /** Words an error. Options are named as flags, since the user sets them on this server's command line. */
  explain(error: unknown): BrowserError;
  /** Added to the first result, since clients keep a server's standard error out of sight. */
  notice?: string;
  signal: AbortSignal;
  warn(message: string): void;
}

function createServer(tab: Tab, { version, toolbox, notice, explain }: ServerOptions): Server {
  let running: Call | undefined;
  const guarded: ReturnType<typeof guard> = guard(tab, toolbox.permissions, {
    ask: async (question) => running?.ask(guarded.redactor.hideSecrets(question)),
    async onOffLimits(error) {
      // The extension leaves its tab open when it lets go, and would take the same page, with part of a secret, again.
      if (error.code === 'NOT_APPLIED') await tab.perform({ action: 'navigate', url: 'about:blank' }).catch(() => {});
      await tab.close();
      error.message += ' The page was closed.';
    },
  });
  const server = new Server(
    { name: 'praisonai-browser', version },
    {
      capabilities: { tools: {} },
      instructions: describeServer(toolbox),
      inputRequired: { maxRounds: 2 * MAX_BATCH_ACTIONS },
    },
  );
  server.setRequestHandler('tools/list', () => ({ tools: listTools(toolbox) }));
  const notices = notice ? [{ type: 'text' as const, text: notice }] : [];
  // Models send several calls at once and mean them in order.
  let previous: Promise<unknown> = Promise.resolve();
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    const resumed = Call.resume(mcpReq);
    if (resumed) return resumed;
    const declared = (mcpReq.envelope as Record<string, ClientCapabilities> | undefined)?.[
      CLIENT_CAPABILITIES_META_KEY
    ];
    const { elicitation } = declared ?? server.getClientCapabilities() ?? {};
    // A client that names no mode takes forms.
    const call = new Call(Boolean(elicitation && (elicitation.form || !elicitation.url)));
    previous = previous.then(async () => {
      running = call;
      const result = await callTool({ tab: guarded, toolbox, explain }, params, call.signal);
      call.finish({ ...result, content: [...result.content, ...notices.splice(0)] });
    });
    return call.replyTo(mcpReq);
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
