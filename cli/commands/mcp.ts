import type { Command } from 'commander';
import { Client, clientCommand, type ClientOptions } from '../client.js';

const HELP = `
It speaks on standard input and output, and reads from a running collector. In an MCP client's configuration:
  { "mcpServers": { "spanwake": { "command": "spanwake", "args": ["mcp"] } } }`;

export function register(program: Command): void {
  clientCommand(program, 'mcp', 'let another agent list, read, explain and compare runs, as an MCP server')
    .addHelpText('after', HELP)
    .action(async (options: ClientOptions) => (await import('../mcp/server.js')).serveMcp(new Client(options)));
}
