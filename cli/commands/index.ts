import type { Command } from 'commander';

export interface CommandModule {
  register(program: Command): void;
}

/** Every command, in the order that help lists them. A module imports what is heavy only when its command runs. */
export const COMMANDS: Record<string, () => Promise<CommandModule>> = {
  serve: () => import('./serve.js'),
  sql: () => import('./sql.js'),
  import: () => import('./import.js'),
  connect: () => import('./connect.js'),
  grafana: () => import('./grafana.js'),
  flush: () => import('./flush.js'),
  keys: () => import('./keys.js'),
  forget: () => import('./forget.js'),
  backup: () => import('./backup.js'),
  restore: () => import('./restore.js'),
  drift: () => import('./drift.js'),
  prices: () => import('./prices.js'),
  schema: () => import('./schema.js'),
};
