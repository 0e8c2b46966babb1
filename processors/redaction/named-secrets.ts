// Credentials that are known by the name in front of them: an attribute's key, a member of JSON, or an assignment.
import { endOfString, endOfStructure } from './json-text.js';
import { MASK, type Pattern } from './pattern.js';

const PASSWORD = 'passw(?:or)?d|passphrase';
const CREDENTIAL = [
  PASSWORD,
  'authorization',
  'cookie',
  'secret',
  '(?:api|private|secret|secret[_-]?access|account|subscription)[_-]?key',
  '(?:access|refresh|id|auth|session|security|bearer|api|grant|resume)[_-]?token',
].join('|');
/** Opaque state, which can resume a session or act on its behalf. */
const STATE = 'continuation(?:[_.-]?(?:state|token))?|encrypted[_-]?content|thought[_-]?signature';
/** Everyday words too, so only an opaque value is taken for a credential. */
const DOUBTFUL = 'token|grant|credentials?';
const IS_DOUBTFUL = new RegExp(`^(?:${DOUBTFUL})$`, 'i');
const IS_PASSWORD = new RegExp(`^(?:${PASSWORD})$`, 'i');

/** What the names end with, for the scanner. */
const ENDINGS = ['rization', 'ookie', 'ssword', 'sswd', 'sphrase', 'secret', 'key', 'token'];
const MEMBER_ENDINGS = [...ENDINGS, 'grant', 'dential', 'dentials', 'nuation', 'ignature'];
const joinedBy = (first: string, second: string): string[] => ['', '_', '-'].map((mark) => first + mark + second);
const followedBy = (words: string[], next: string[]): string[] =>
  words.flatMap((word) => next.map((end) => word + end));

const SECRET_KEY = new RegExp(`(?:${CREDENTIAL}|${STATE}|credentials?|(?:^|[._-])grants?|(?:^|\\.)token)$`, 'i');

/** Whether the value under an attribute's key is a credential: `always`, or only `if-opaque`. */
export function secrecyOfKey(name: string): 'always' | 'if-opaque' | 'no' {
  return SECRET_KEY.test(name) ? 'always' : /token$/i.test(name) ? 'if-opaque' : 'no';
}

export function isOpaque(value: string, shortest = 14): boolean {
  return value.length >= shortest && !/[^\w+/.~=%:-]/.test(value) && /\d|[a-z][A-Z][A-Z]/.test(value);
}

/** What documentation and templates write where a credential would go. */
export function isPlaceholder(value: string): boolean {
  return /^(?:\[REDACTED|Bearer $|\$\{|\$[A-Z_]+$|\{\{|\{\w+\}$|<[\w -]+>$|[*.xX]+$|(?:your|Your|YOUR)[_ -]?[A-Za-z_ -]+$)/.test(
    value,
  );
}

const NAMES = `${CREDENTIAL}|${STATE}|${DOUBTFUL}`;
const MEMBER = new RegExp(`(${NAMES})(\\\\*["'])\\s{0,8}[:=]\\s{0,64}(?=\\2|[[{])`, 'gi');
const OWN_MEMBER = new RegExp(`(${NAMES})(")\\s{0,8}:\\s{0,64}(?=["[{])`, 'gi');
const MAY_BE_STRUCTURE = new RegExp(`^(?:${STATE}|authorization|cookie|grant)$`, 'i');

/** The values of `"password": "…"` and the like, in JSON and in Python's reprs. */
function maskMembers(text: string, member: RegExp): string {
  let masked = '';
  let copied = 0;
  member.lastIndex = 0;
  for (let match; (match = member.exec(text));) {
    const [, name, quote] = match;
    const start = member.lastIndex;
    const structured = !text.startsWith(quote, start);
    if (structured && !holdsState(name, text.slice(Math.max(0, match.index - 1), match.index), text, start)) continue;
    if (!structured && !holdsSecret(name, text, start + quote.length, quote)) continue;
    const end = structured ? endOfStructure(text, start, quote) : endOfString(text, start, quote);
    member.lastIndex = end;
    masked += `${text.slice(copied, start)}${quote}${MASK}${quote}`;
    copied = end;
  }
  return masked + text.slice(copied);
}

/** It judges a string by its start, so that one which stays is not read to its end again and again. */
function holdsSecret(name: string, text: string, start: number, quote: string): boolean {
  const [value] = text.slice(start, start + quote.length + 128).split(quote, 1);
  return value !== '' && !isPlaceholder(value) && (!IS_DOUBTFUL.test(name) || isOpaque(value.replaceAll('\\', '')));
}

/** An object under "password" is a tool's schema, and an "immigrant" is no grant. */
function holdsState(name: string, before: string, text: string, start: number): boolean {
  if (!MAY_BE_STRUCTURE.test(name) || (/^grant$/i.test(name) && name[0] === 'g' && /[a-z]/i.test(before))) return false;
  return !/^\{\s*\\*["'](?:type|title|description|anyOf)\b/.test(text.slice(start, start + 80));
}

/** For valid JSON: its own members alone, and not those of any JSON within its strings. */
export function maskOwnMembers(json: string): string {
  return maskMembers(json, OWN_MEMBER);
}

export const MEMBERS: Pattern = {
  anchors: followedBy([...MEMBER_ENDINGS, ...joinedBy('pted', 'content'), ...joinedBy('n', 'state'), 'n.state'], ['"', "'", '\\']),
  mask: (text) => maskMembers(text, MEMBER),
};

const QUOTED = String.raw`(\\*["'])(?![\s),;+])([^"'\\\r\n]{1,1024})`;
const BARE = String.raw`[^\s"'\\&,;(){}[\]<>=][^\s"'\\&,;<>\x60]{3}[^\s"'\\&,;<>\x60]*`;
const ASSIGNMENT = new RegExp(`(${CREDENTIAL}|token|[?&]key|[?&]sig)( ?= ?|: ?)(?:${QUOTED}|(${BARE}))`, 'gi');
const CODE =
  /^(?:None|null|true|false|True|False|[A-Za-z_.]*(?:key|token|secret|password|KEY|TOKEN|SECRET|PASSWORD))[)\]}.:]*$|^[A-Za-z_][\w.]*[([]|^(?:self|this|os|process|config|settings|args)\./;

/** Prose has colons, and programs assign variables, so the less the form says, the more the value must look like a key. */
function isAssignedSecret(name: string, sign: string, value: string, quoted: boolean): boolean {
  if (isPlaceholder(value) || (!quoted && (CODE.test(value) || /^https?:/.test(value)))) return false;
  const bare = value.replace(/[.)\]}]$/, '');
  if (/^(?:token|[?&])/i.test(name)) return isOpaque(bare, sign === '=' ? 8 : 20);
  if (sign === '=' || (quoted && (sign.includes('=') || IS_PASSWORD.test(name)))) return true;
  return IS_PASSWORD.test(name) ? bare.length >= 6 && /\d/.test(bare) && /[a-z]/i.test(bare) : isOpaque(bare);
}

/** Environment files, query strings, command lines, headers, YAML and source code. */
export const ASSIGNMENTS: Pattern = {
  anchors: [...followedBy(ENDINGS, ['=', ' =', ':']), 'sig='],
  mask: (text) =>
    text.replace(ASSIGNMENT, (whole, name: string, sign: string, quote = '', inQuotes?: string, bare = '') => {
      const value = inQuotes ?? (bare as string);
      if (isAssignedSecret(name, sign, value, inQuotes !== undefined)) return `${name}${sign}${quote}${MASK}`;
      return whole;
    }),
};
