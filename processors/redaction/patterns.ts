export const MASK = '[REDACTED]';

/** A kind of secret. Masking must leave JSON valid, and must take time in proportion to the text. */
export interface Pattern {
  /** Every match holds one of these, in either case. Text with none of them is never decoded. */
  anchors: string[];
  mask(text: string): string;
}

/** Names whose value is a credential, as an attribute's key or as a key inside text. */
const CREDENTIAL_NAMES = [
  'authorization',
  'cookie',
  'passw(?:or)?d',
  'passphrase',
  'secret',
  '(?:api|private|secret|secret_?access)[_-]?key',
  '(?:access|refresh|id|auth|session|security|bearer|api|grant|resume)[_-]?token',
].join('|');
/** Names of opaque state, which can resume a session or act on its behalf. */
const STATE_NAMES = 'continuation(?:[_.-]?(?:state|token))?|encrypted[_-]?content|thought[_-]?signature';

const SECRET_KEY = new RegExp(
  `(?:${CREDENTIAL_NAMES}|${STATE_NAMES}|credentials?|(?:^|[._-])grants?|(?:^|\\.)token)$`,
  'i',
);

export function isSecretKey(name: string): boolean {
  return SECRET_KEY.test(name);
}

function replacing(anchors: string[], expression: RegExp, replacement = MASK): Pattern {
  return { anchors, mask: (text) => text.replace(expression, replacement) };
}

/** Not in the middle of a word. An escape such as \n in JSON text ends a word too. */
const START = String.raw`(?<=^|[^A-Za-z0-9_-]|\\[nrt])`;

/** A key that is known by its prefix. It must hold a digit or a capital, which a hyphenated phrase does not. */
function prefixed(prefixes: string[], body: string): Pattern {
  const expression = new RegExp(`${START}(?:${prefixes.join('|')})(${body})`, 'g');
  return {
    anchors: prefixes,
    mask: (text) =>
      text.replace(expression, (whole, key: string) => (/^[a-z]+(?:[_-][a-z]+)+$/.test(key) ? whole : MASK)),
  };
}

// A quote is written \" inside JSON that is itself inside JSON, so the backslashes before it are part of the match.
const QUOTED_VALUE = new RegExp(
  `(${CREDENTIAL_NAMES}|${STATE_NAMES}|\\b(?:token|grant))((\\\\{0,15})(["'])\\s{0,8}[:=]\\s{0,8})(?=\\3\\4|[[{])`,
  'gi',
);
const IS_STATE = new RegExp(`^(?:${STATE_NAMES}|authorization|cookie|grant)$`, 'i');

/** The values of `"password": "…"` and the like, in JSON and in Python's reprs, at any depth of escaping. */
function maskQuotedValues(text: string): string {
  let masked = '';
  let copied = 0;
  QUOTED_VALUE.lastIndex = 0;
  for (let match; (match = QUOTED_VALUE.exec(text));) {
    const [, name, , escapes, quoteMark] = match;
    const start = QUOTED_VALUE.lastIndex;
    const quote = escapes + quoteMark;
    const structured = !text.startsWith(quote, start);
    // An object under "password" is a tool's schema, not a password.
    if (
      structured &&
      (!IS_STATE.test(name) || /^\{\s*\\*["'](?:type|title|description)\b/.test(text.slice(start, start + 40)))
    )
      continue;
    const end = structured ? endOfStructure(text, start, quote) : endOfString(text, start, quote);
    QUOTED_VALUE.lastIndex = end;
    // "token" and "grant" are everyday words too: only an opaque value is taken for a credential.
    if (!structured && /^(?:token|grant)$/i.test(name) && !/^\S{14,}$/.test(text.slice(start, end))) continue;
    if (end - start === quote.length * 2 && !structured) continue;
    masked += `${text.slice(copied, start)}${quote}${MASK}${quote}`;
    copied = end;
  }
  return masked + text.slice(copied);
}

/** Just past the quote that closes the string at `start`, or the end of text that was cut short. */
function endOfString(text: string, start: number, quote: string): number {
  const mark = quote[quote.length - 1];
  for (let at = text.indexOf(mark, start + quote.length); at >= 0; at = text.indexOf(mark, at + 1)) {
    let backslashes = 0;
    while (text[at - 1 - backslashes] === '\\') backslashes++;
    // At this depth a literal backslash is written with twice as many characters as the quote is.
    if (backslashes % (quote.length * 2) === quote.length - 1) return at + 1;
  }
  return text.length;
}

function endOfStructure(text: string, start: number, quote: string): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    if (text.startsWith(quote, at)) at = endOfString(text, at, quote) - 1;
    else if (text[at] === '{' || text[at] === '[') depth++;
    else if ((text[at] === '}' || text[at] === ']') && --depth === 0) return at + 1;
  }
  return text.length;
}

const beforeEach = (words: string[], endings: string): string[] =>
  words.flatMap((word) => [...endings].map((ending) => word + ending));
const NAME_ENDINGS = ['zation', 'ookie', 'sword', 'sswd', 'phrase', 'ecret', 'key', 'token'];

export const CREDENTIAL_PATTERNS: Pattern[] = [
  replacing(
    ['vate key-'],
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:[\w+/=\s:,]|-(?!----)|\\+[nr/])*(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?/g,
  ),
  {
    anchors: [
      ...beforeEach([...NAME_ENDINGS, 'grant', 'nuation', 'state', 'd_content', 'dcontent', 'gnature'], `"'\\`),
    ],
    mask: maskQuotedValues,
  },
  replacing(['eyJ'], new RegExp(`${START}eyJ[\\w-]{8,}\\.[\\w-]{8,}\\.[\\w-]*`, 'g')),
  prefixed(
    ['sk-', 'gsk_', 'xai-', 'pplx-', 'nvapi-', 'tvly-', 'lsv2_', 'pcsk_', 'glpat-', 'github_pat_'],
    '[\\w-]{20,}',
  ),
  prefixed(
    ['sk_live_', 'sk_test_', 'rk_live_', 'whsec_', 'ghp_', 'gho_', 'ghu_', 'ghs_', 'ghr_', 'npm_', 'hf_', 'r8_'],
    '[A-Za-z0-9]{20,}',
  ),
  prefixed(['xoxb-', 'xoxp-', 'xoxa-', 'xoxs-', 'xapp-', 'AIza', 'ya29.', 'spw_'], '[\\w-]{20,}'),
  prefixed(['AKIA', 'ASIA'], '[A-Z0-9]{16}\\b'),
  replacing(['earer '], /(bearer +)(?=[\w.~+/-]{0,64}[\d_]|[\w.~+/-]{20})[\w.~+/-]{8,}=*/gi, `$1${MASK}`),
  replacing(['zation:', 'zation='], /(authorization[:=] *(?:basic|token|apikey) +)[\w.~+/-]{6,}=*/gi, `$1${MASK}`),
  replacing(['://'], /(:\/\/[^\s:/@"'\\]{0,128}:)(?!\d+[?#,;])[^\s/"'\\]{1,256}@/g, `$1${MASK}@`),
  // Environment files, query strings and command lines.
  replacing(
    beforeEach(NAME_ENDINGS, '='),
    new RegExp(
      `((?:${CREDENTIAL_NAMES}|_token|[?&]token|[?&]key)=(?:\\\\*["'](?=[\\w+/.~-]))?)(?!\\[REDACTED)[^\\s"'\\\\&,;(){}[\\]<>=][^\\s"'\\\\&,;<>]{3,}`,
      'gi',
    ),
    `$1${MASK}`,
  ),
  // Headers and YAML. Prose has colons too, so the value must look like a key.
  replacing(
    beforeEach(['key', 'token', 'ecret'], ':'),
    new RegExp(`((?:${CREDENTIAL_NAMES}): *)(?=[\\w+/.~-]{0,64}\\d)[\\w+/.~-]{16,}=*`, 'gi'),
    `$1${MASK}`,
  ),
];
