import type { Command } from 'commander';

export interface CommandModule {
  register(program: Command): void;
}

/** Every command, in the order that help lists them. A module imports what is heavy only when its command runs. */
export const COMMANDS: Record<string, () => Promise<CommandModule>> = {
  serve: () => import('./serve.js'),
  status: () => import('./status.js'),
  logs: () => import('./logs.js'),
  trace: () => import('./trace.js'),
  why: () => import('./why.js'),
  diff: () => import('./diff.js'),
  debug: () => import('./debug.js'),
  tail: () => import('./tail.js'),
  audit: () => import('./audit.js'),
  ask: () => import('./ask.js'),
  sql: () => import('./sql.js'),
  import: () => import('./import.js'),
  export: () => import('./export.js'),
  flush: () => import('./flush.js'),
  connect: () => import('./connect.js'),
  grafana: () => import('./grafana.js'),
  mcp: () => import('./mcp.js'),
  keys: () => import('./keys.js'),
  forget: () => import('./forget.js'),
  backup: () => import('./backup.js'),
  restore: () => import('./restore.js'),
  'set-aside': () => import('./set-aside.js'),
  drift: () => import('./drift.js'),
  config: () => import('./config.js'),
  prices: () => import('./prices.js'),
  schema: () => import('./schema.js'),
};

/** The headings in help, by the command that comes first under each. */
export const HEADINGS: Record<string, string | undefined> = {
  serve: 'Collect:',
  status: 'Read runs:',
  import: 'Move data:',
  connect: 'Connect other tools:',
  keys: 'Administer:',
};
