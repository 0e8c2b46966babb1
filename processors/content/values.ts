import { parse as parseCutJson } from 'partial-json';
import { isObject, parseJson } from '../../model/json.js';

export type Json = Record<string, unknown>;

/** What runtimes write where capture is off. */
const PLACEHOLDER = /^"?(?:<REDACTED>|\[REDACTED\]|__REDACTED__|<elided>|<not specified>|<not serializable>|N\/A)"?$/;
export const LONGEST_PLACEHOLDER = 20;

/** Starts as a list or a map does, and not as prose such as "[1] See below". */
const STRUCTURED = /^\s*(?:\[\s*)*(?:\{\s*["']|\[\s*["'])/;
const PYTHON_TOKEN = /'([^'\\]*(?:\\.[^'\\]*)*)(?:'|\\?$)|"([^"\\]*(?:\\.[^"\\]*)*)(?:"|\\?$)|None|True|False/gs;
const PYTHON_CONSTANTS: Record<string, string> = { None: 'null', True: 'true', False: 'false' };

export { isObject };

export function isPlaceholder(text: string): boolean {
  return text.length <= LONGEST_PLACEHOLDER && PLACEHOLDER.test(text);
}

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}

/** Text as it is, and anything else as JSON. */
export function asText(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value === 'string') return isPlaceholder(value) ? undefined : value;
  try {
    return JSON.stringify(value);
  } catch {
    return '[nested too deeply to show]';
  }
}

/** The structure in a text: JSON, JSON that a length limit cut short, or a Python literal. Any other value stays as it is. */
export function decoded(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{"]/.test(value)) return value;
  const whole = parseJson(value);
  if (whole !== undefined) return whole;
  const opening = STRUCTURED.exec(value)?.[0];
  if (!opening) return value;
  try {
    return parseCutJson(opening.endsWith("'") ? value.replace(PYTHON_TOKEN, pythonTokenAsJson) : value);
  } catch {
    return value;
  }
}

function pythonTokenAsJson(token: string, single?: string, double?: string): string {
  const body = single ?? double;
  if (body === undefined) return PYTHON_CONSTANTS[token];
  const escaped = body.replace(/\\(?:x\w\w|U\w{8}|.)|"/gs, (escape) => {
    if (escape === '"') return '\\"';
    if (escape.length === 2) return escape === "\\'" ? "'" : escape;
    return JSON.stringify(String.fromCodePoint(parseInt(escape.slice(2), 16))).slice(1, -1);
  });
  return `"${escaped}"`;
}

/** The first of these members that has a value. */
export function firstOf(object: Json, names: readonly string[]): unknown {
  for (const name of names) if (object[name] !== undefined && object[name] !== null) return object[name];
  return undefined;
}

/** The value at a path of members, if there is one. */
export function at(value: unknown, ...path: string[]): unknown {
  return path.reduce((inner, name) => (isObject(inner) ? inner[name] : undefined), value);
}
