// Does what an agent's MCP client does: reads a page, then acts on its refs in one batch.
// It needs the package @modelcontextprotocol/client. Run: node examples/mcp-client.js
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { startExampleSite } from './site/server.js';

const bin = fileURLToPath(new URL('../bin/praisonai.cjs', import.meta.url));
const args = [bin, 'browser', 'mcp', '--engine', 'cdp', '--temp-profile'];
const client = new Client({ name: 'example', version: '1.0.0' });
// Without `env`, the SDK passes on only a few variables, and CHROME_PATH is not among them.
await client.connect(new StdioClientTransport({ command: process.execPath, args, env: process.env }));

async function call(name, input) {
  const { content, isError } = await client.callTool({ name, arguments: input });
  if (isError) throw new Error(content[0].text);
  return content[0].text;
}

const site = await startExampleSite();
try {
  const page = await call('navigate', { url: `${site.url}contact` });
  console.log(page);

  const refOf = (name) => new RegExp(`\\[(e\\d+) \\w+ "${name}"`).exec(page)[1];
  const actions = [
    { action: 'check', target: refOf('Billing') },
    { action: 'type', target: refOf('Message'), text: 'Please send my last invoice again.' },
    { action: 'click', target: refOf('Send') },
  ];
  console.log(await call('batch', { actions }));
} finally {
  await client.close();
  await site.stop();
}
