#!/usr/bin/env node
import { Command, Help } from 'commander';
import { messageOf, UserError } from '../model/errors.js';
import { VERSION } from '../server/version.js';
import { COMMANDS, HEADINGS } from './commands/index.js';
import { harmless } from './terminal/text.js';

const program = new Command('spanwake')
  .description('An observability backend for AI agents. Start with: spanwake serve --demo')
  .version(VERSION)
  .configureOutput({ writeOut: (text) => process.stdout.write(foldProse(text)) })
  .showSuggestionAfterError();

/** Commander folds its own parts of help, and not the notes after them. Examples are indented, and stay whole. */
function foldProse(help: string): string {
  return help.replace(/^\S.*/gm, (line) => new Help().boxWrap(line, process.stdout.columns || 80));
}

// `head` and `less` close the pipe when they have seen enough.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

try {
  // Only the command that was asked for is loaded, so that each starts fast.
  const asked = process.argv[2] ?? '';
  const all = asked === '--version' ? [] : Object.keys(COMMANDS);
  for (const name of Object.hasOwn(COMMANDS, asked) ? [asked] : all) {
    if (HEADINGS[name]) program.commandsGroup(HEADINGS[name]);
    (await COMMANDS[name]()).register(program);
  }
  program.helpCommand('help [COMMAND]', 'show the options of a command');
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof UserError ? `spanwake: ${harmless(messageOf(error))}` : error);
  process.exitCode = 1;
}
