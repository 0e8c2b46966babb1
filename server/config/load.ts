import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { messageOf, UserError } from '../../model/errors.js';
import { optionName, variableName, type Setting } from './setting.js';
import { SETTINGS, type Settings } from './settings.js';

export type SettingSource = 'default' | 'file' | 'variable' | 'flag';

export interface Configuration {
  settings: Settings;
  sources: Record<keyof Settings, SettingSource>;
  file?: string;
}

/** A flag wins over a variable, which wins over the file. `flags` has the table's names, and `config`. */
export function loadConfiguration(
  flags: Record<string, unknown>,
  variables: NodeJS.ProcessEnv = process.env,
): Configuration {
  const file = (flags.config as string | undefined) ?? (variables.SPANWAKE_CONFIG || undefined);
  const inFile = file ? readConfigFile(file) : {};
  const settings: Record<string, unknown> = {};
  const sources: Record<string, SettingSource> = {};
  for (const [name, { schema }] of Object.entries<Setting>(SETTINGS)) {
    const candidates: [SettingSource, unknown, string][] = [
      ['flag', flags[name], `--${optionName(name)}`],
      ['variable', variables[variableName(name)] || undefined, variableName(name)],
      ['file', inFile[name] ?? undefined, `"${optionName(name)}" in ${file}`],
    ];
    const [source, value, where] = candidates.find(([, given]) => given !== undefined) ?? ['default', undefined, name];
    const result = schema.safeParse(value);
    if (!result.success) {
      const [{ path, message }] = result.error.issues;
      throw new UserError(`${where} is not valid${path.length > 0 ? ` at ${path.join('.')}` : ''}: ${message}.`);
    }
    settings[name] = result.data;
    sources[name] = source;
  }
  return { settings: settings as Settings, sources: sources as Configuration['sources'], file };
}

/** Keys may be written `http-port`, `http_port` or `httpPort`. */
function readConfigFile(path: string): Record<string, unknown> {
  let content: unknown;
  try {
    // Without the excerpt that a pretty error has, which could show a password.
    content = parse(readFileSync(path, 'utf8'), { prettyErrors: false }) ?? {};
  } catch (error) {
    const offset = (error as { pos?: number[] }).pos?.[0];
    const line = offset === undefined ? '' : `, line ${readFileSync(path, 'utf8').slice(0, offset).split('\n').length}`;
    throw new UserError(`Cannot read the config file ${path}${line}: ${messageOf(error)}.`);
  }
  if (typeof content !== 'object' || Array.isArray(content))
    throw new UserError(`${path} must hold keys and their values.`);
  return Object.fromEntries(
    Object.entries(content as object).map(([key, value]) => {
      const name = key.replace(/[-_]([a-z])/g, (_, letter: string) => letter.toUpperCase());
      if (!Object.hasOwn(SETTINGS, name))
        throw new UserError(`${path} has an unknown key, "${key}". \`spanwake serve --help\` lists the keys.`);
      return [name, value];
    }),
  );
}
