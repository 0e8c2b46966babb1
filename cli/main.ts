#!/usr/bin/env node
import { Command } from 'commander';
import { messageOf, UserError } from '../model/errors.js';
import { VERSION } from '../server/version.js';
import { COMMANDS } from './commands/index.js';
import { harmless } from './terminal/text.js';

const program = new Command('spanwake')
  .description('An observability backend for AI agents. Start with: spanwake serve --demo')
  .version(VERSION)
  .showSuggestionAfterError();

// `head` and `less` close the pipe when they have seen enough.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

try {
  // Only the command that was asked for is loaded, so that each starts fast.
  const asked = process.argv[2] ?? '';
  const loaders = Object.hasOwn(COMMANDS, asked) ? [COMMANDS[asked]] : Object.values(COMMANDS);
  for (const { register } of await Promise.all(loaders.map((load) => load()))) register(program);
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof UserError ? `spanwake: ${harmless(messageOf(error))}` : error);
  process.exitCode = 1;
}
