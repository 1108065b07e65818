import { once } from 'node:events';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import type { Permissions } from 'praisonai-browser/plugin';
import { callTool } from './calls.js';
import type { GuardedTab } from './guarded-tab.js';
import { describeServer, listTools } from './tools.js';

export interface ServerOptions {
  version: string;
  permissions: Permissions;
  signal: AbortSignal;
  warn(message: string): void;
}

/** Serves one client on standard input and output, until it hangs up or `signal` is aborted. */
export async function serve(tab: GuardedTab, { version, permissions, signal, warn }: ServerOptions): Promise<void> {
  const server = new Server(
    { name: 'praisonai-browser', version },
    { capabilities: { tools: {} }, instructions: describeServer(permissions) },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: listTools(permissions) }));
  // Models send several calls at once and mean them in order.
  let previous: Promise<unknown> = Promise.resolve();
  server.setRequestHandler(CallToolRequestSchema, ({ params }, extra) => {
    const result = previous.then(() => callTool(tab, params, extra.signal));
    previous = result;
    return result;
  });
  server.onerror = (error) => warn(error.message);

  const ended = new Promise<unknown>((resolve) => {
    server.onclose = () => resolve(undefined);
    process.stdin.once('end', resolve);
    process.stdout.on('error', resolve);
  });
  await server.connect(new StdioServerTransport());
  if (!signal.aborted) await Promise.race([ended, once(signal, 'abort')]);
  // This also aborts the calls that are under way.
  await server.close();
}
