import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { DEADLINE_MS } from './workspace.js';

/** A client of a Node MCP server on standard input and output. */
export function mcpServer(args, { cwd, env }) {
  const client = new Client({ name: 'bench', version: '1' });
  const contentOf = async (name, fields) => {
    const { content, isError } = await client.callTool(
      { name, arguments: fields },
      {
        timeout: DEADLINE_MS,
      },
    );
    if (isError) throw new Error(content[0]?.text);
    return content;
  };
  return {
    call: async (name, fields = {}) => (await contentOf(name, fields)).map(({ text }) => text ?? '').join('\n'),
    async image(name, fields = {}) {
      const image = (await contentOf(name, fields)).find(({ type }) => type === 'image');
      return Buffer.from(image?.data ?? '', 'base64');
    },
    lifecycle: {
      start: () =>
        client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env, stderr: 'ignore' })),
      stop: () => client.close(),
      definitions: async () => (await client.listTools()).tools,
    },
  };
}
