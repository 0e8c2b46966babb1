import type { Command } from 'commander';
import { helpOf, optionName, variableName, type Setting } from '../server/config/setting.js';
import { SETTING_NAMES, SETTINGS } from '../server/config/settings.js';

/** Adds `--config` and an option for each of these settings. Defaults are applied later, so that a source can be told. */
export function withSettings(command: Command, names = SETTING_NAMES): Command {
  command.option('--config <FILE>', 'a YAML file of settings');
  for (const name of names) {
    const { placeholder }: Setting = SETTINGS[name];
    command.option(`--${optionName(name)}${placeholder && ` <${placeholder}>`}`, helpOf(SETTINGS[name]));
  }
  const example = names.includes('httpPort') ? 'httpPort' : names[0];
  const note = `Each setting is also a variable: --${optionName(example)} is ${variableName(example)}.`;
  return command.addHelpText('after', `\n${note}`);
}
