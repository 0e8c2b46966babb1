import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { messageOf } from '../../model/errors.js';
import { clip } from '../../model/format.js';
import { VERSION } from '../../server/version.js';
import type { Client } from '../client.js';
import { LONGEST_ERROR } from './bounded.js';
import { GUIDE, TOOLS } from './tools.js';

/** Serves the tools on standard input and output. It starts without a collector, and each call then says so. */
export async function serveMcp(client: Client): Promise<void> {
  const server = new McpServer({ name: 'spanwake', version: VERSION }, { instructions: GUIDE });
  for (const { name, description, input, call } of TOOLS) {
    const annotations = { readOnlyHint: true, openWorldHint: false };
    server.registerTool(name, { description, inputSchema: input, annotations }, async (given) => {
      try {
        return { content: [{ type: 'text', text: await call(client, given) }] };
      } catch (error) {
        return { content: [{ type: 'text', text: clip(messageOf(error), LONGEST_ERROR) }], isError: true };
      }
    });
  }
  await server.connect(new StdioServerTransport());
}
