import { ASSIGNMENTS, isPlaceholder, MEMBERS } from './named-secrets.js';
import { MASK, type Pattern } from './pattern.js';

// V8 runs out of stack on a long match of `x{20,}`, though not of `x{20}x*`.
const atLeast = (count: number, characters: string): string => `${characters}{${count}}${characters}*`;

function replacing(anchors: string[], expression: RegExp, replacement = MASK): Pattern {
  return { anchors, mask: (text) => text.replace(expression, replacement) };
}

/** Keeps the first group, and masks the second. */
function following(anchors: string[], expression: RegExp): Pattern {
  return {
    anchors,
    mask: (text) =>
      text.replace(expression, (whole, lead: string, value: string) => (isPlaceholder(value) ? whole : lead + MASK)),
  };
}

/** An escape in JSON, a URL or a terminal's colours ends a word too. */
const WORD_END = String.raw`^|[^A-Za-z0-9_-]|\\[nrtbf]|\\u[0-9a-fA-F]{4}|%[0-9A-F]{2}|\[[\d;]{1,8}m`;

/** Not in the middle of a word. V8 skips ahead only to an expression that begins with literals, so it looks back after. */
const startingWord = (prefix: string): string => `(?:${prefix})(?<=(?:${WORD_END})(?:${prefix}))`;

/** A key that is known by its prefix. A hyphenated phrase that happens to start so is left alone. */
function prefixed(prefixes: string[], body: string): Pattern {
  const expression = new RegExp(`${startingWord(prefixes.join('|').replaceAll('.', '\\.'))}(${body})`, 'g');
  const isPhrase = (key: string): boolean => /^[a-z_-]+$/.test(key) && !/[a-z]{20}/.test(key);
  return {
    anchors: prefixes,
    mask: (text) => text.replace(expression, (whole, key: string) => (isPhrase(key) ? whole : MASK)),
  };
}

const PEM_LABEL = '[A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----';
const PEM_WHOLE = `(?:[^"'-]|-(?!----)){0,16384}-----END ${PEM_LABEL}`;
/** With no end, because it was cut short or only mentioned: the lines of base64 that follow, and not the prose. */
const PEM_CUT = String.raw`(?:(?:\s|\\+[nr]){0,8}[A-Za-z0-9+/=]{16,4096}){1,256}`;
const PEM = new RegExp(`-----BEGIN ${PEM_LABEL}(?:${PEM_WHOLE}|${PEM_CUT})`, 'g');

export const CREDENTIAL_PATTERNS: Pattern[] = [
  { ...replacing(['vate key-', 'key block-'], PEM), readsFar: true },
  MEMBERS,
  replacing(
    ['eyJ'],
    new RegExp(`${startingWord('eyJ')}${atLeast(8, '[\\w-]')}\\.${atLeast(8, '[\\w-]')}\\.[\\w-]*`, 'g'),
  ),
  prefixed(
    ['sk-', 'gsk_', 'xai-', 'pplx-', 'nvapi-', 'tvly-', 'lsv2_', 'pcsk_', 'glpat-', 'github_pat_'],
    atLeast(20, '[\\w-]'),
  ),
  prefixed(
    ['sk_live_', 'sk_test_', 'rk_live_', 'whsec_', 'ghp_', 'gho_', 'ghu_', 'ghs_', 'ghr_', 'npm_', 'hf_', 'r8_'],
    atLeast(20, '[A-Za-z0-9]'),
  ),
  prefixed(['xoxb-', 'xoxp-', 'xoxa-', 'xoxs-', 'xapp-', 'AIza', 'ya29.', 'spw_'], atLeast(20, '[\\w-]')),
  prefixed(['AKIA', 'ASIA'], '(?=[A-Z]{0,15}\\d|(?<=AKIA))[A-Z0-9]{16}\\b'),
  following(['bearer '], /(bearer {1,8})(?=[\w.~+/-]{0,64}[\d_]|[\w.~+/-]{20})([\w.~+/-]{8}[\w.~+/-]*=*)/gi),
  following(
    ['rization:', 'rization='],
    /(authorization[:=] {0,8}(?:basic|token|apikey) {1,8})([\w.~+/-]{6}[\w.~+/-]*=*)/gi,
  ),
  following(['ookie:'], /(cookie: {0,8})([\w.-]{1,128}=[^\r\n"'\\]+)/gi),
  // Up to the last @, as people do not escape the ones in a password. A port followed by a query is no password.
  following(['://'], /(:\/\/[^\s:/"'\\]{0,128}:)(?!\d+[?#,;])([^\s/"'\\]+)(?=@)/g),
  ASSIGNMENTS,
];

/** Some JSON writers escape the punctuation that the patterns look for. Such JSON is decoded whether or not they match. */
export const HIDING_ESCAPES = ['\\u002', '\\u003', '\\u004', ':\\/', ':\\\\'];
