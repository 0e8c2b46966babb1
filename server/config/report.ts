import type { ConfigReport } from '../../model/api/config.js';
import type { Configuration } from './load.js';
import { optionName, variableName, type Setting } from './setting.js';
import { SETTING_NAMES, SETTINGS } from './settings.js';

const HIDDEN = '[hidden]';

/** Each setting with its value and its source, and no secret. */
export function reportConfiguration({ settings, sources, file }: Configuration): ConfigReport {
  return {
    file,
    settings: SETTING_NAMES.map((name) => ({
      name: optionName(name),
      variable: variableName(name),
      value: shown(settings[name], SETTINGS[name]),
      source: sources[name],
    })),
  };
}

function shown(value: unknown, { secret }: Setting): unknown {
  if (value === undefined) return null;
  if (typeof value !== 'string' || !/^https?:\/\//i.test(value) || !URL.canParse(value)) return secret ? HIDDEN : value;
  // Any URL can carry a login or a token, and its host is still worth seeing.
  const { protocol, username, password, host, pathname, search } = new URL(value);
  const path = secret || pathname === '/' ? '' : pathname;
  return `${protocol}//${username || password ? `${HIDDEN}@` : ''}${host}${path}${search && `?${HIDDEN}`}`;
}
