import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Source } from '../../model/bytes/source.js';
import { suspectPatterns, maskCredentials } from '../../processors/redaction/credentials.js';
import { CREDENTIAL_PATTERNS } from '../../processors/redaction/patterns.js';
import { optionalMask } from '../../processors/redaction/personal-data.js';
import { hasSampleData, samplePath } from '../support/sample-data.js';
import { SECRET, SECRET_FORMS } from './secrets.js';

const seeded = (numRuns: number) => ({ seed: 8, numRuns });
const personal = optionalMask({ maskPersonalData: true })!;

/** Pieces of the patterns, so that random text comes close to them. */
const FRAGMENTS = [
  ...[
    '"',
    "'",
    '\\',
    '\\"',
    ':',
    ': ',
    '=',
    ' = ',
    ' ',
    '\n',
    '{',
    '}',
    '[',
    ']',
    ',',
    '@',
    '&',
    '?',
    '/',
    '://',
    '.',
    '-',
    '_',
  ],
  ...[
    'password',
    'PASSWD',
    'passphrase',
    'secret',
    'token',
    'grant',
    'credentials',
    'api_key',
    'Api-Key',
    'key',
    'sig',
  ],
  ...['cookie', 'Authorization', 'Basic ', 'Bearer ', 'continuation', 'continuation_state', 'encrypted-content'],
  ...['thoughtSignature', 'eyJ', 'sk-', 'hf_', 'AKIA', '-----BEGIN PRIVATE KEY-----', '-----END PRIVATE KEY-----'],
  ...['a', 'abcd', 'Q7x9Lm2Pq8Rs4Tv6Wy1Zb3', 'é', '😀', '4111111111111111', 'ann@example.org'],
];
const nearMiss = fc
  .array(fc.constantFrom(...FRAGMENTS, ...SECRET_FORMS), { maxLength: 12 })
  .map((parts) => parts.join(''));
const nearMissJson = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    nearMiss,
    fc.constantFrom(1, 4111111111111111, null),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom(...FRAGMENTS), tie('value'), { maxKeys: 3 }),
  ),
})).value;

/** How JSON is written by JavaScript, by PHP, and by .NET and Gson. */
const WRITERS = [
  (value: unknown) => JSON.stringify(value),
  (value: unknown) => JSON.stringify(value, null, 2).replaceAll('/', '\\/'),
  (value: unknown) =>
    JSON.stringify(value).replace(/\\.|[='&+@\u0080-\uffff]/g, (found) =>
      found.length === 2 && found !== '\\"' ? found : `\\u${found.at(-1)!.charCodeAt(0).toString(16).padStart(4, '0')}`,
    ),
];
const layers = fc.array(fc.constantFrom(...WRITERS), { maxLength: 6 });
const wrap = (text: string, writers: typeof WRITERS) => writers.reduce((inner, write) => write({ inner, n: 1 }), text);
function unwrap(text: string, depth: number) {
  for (let level = 0; level < depth; level++) {
    const { inner, n } = JSON.parse(text);
    expect(n).toBe(1);
    text = inner;
  }
  return text;
}

describe('masking credentials', () => {
  it.each(SECRET_FORMS)('hides %j', (form) => {
    const masked = maskCredentials(`before ${form}\nafter`);
    expect(masked).not.toContain(SECRET.slice(4, 12));
    expect(masked).toMatch(/^before .*\[REDACTED\].*\nafter$/s);
    expect(maskCredentials(masked)).toBe(masked);
    expect(maskCredentials(form)).not.toContain(SECRET.slice(4, 12));
  });

  it('hides each at any depth of escaping', () => {
    const before = fc.constantFrom('', 'x ', '\n', '\t', '“', '(', '\u001b[0m');
    fc.assert(
      fc.property(fc.constantFrom(...SECRET_FORMS), before, layers, (form, lead, writers) => {
        const masked = maskCredentials(wrap(lead + form, writers));
        expect(unwrap(masked, writers.length)).not.toContain(SECRET.slice(4, 12));
      }),
      seeded(1500),
    );
  });

  it('leaves JSON valid at every depth, whatever it holds', () => {
    const everything = optionalMask({ maskPersonalData: true, maskPatterns: ['["\\\\]+a', '\\d{5,}'] })!;
    fc.assert(
      fc.property(nearMissJson, fc.nat(40), layers, (value, cut, writers) => {
        const json = JSON.stringify([value]);
        for (const mask of [maskCredentials, everything]) {
          expect(JSON.parse(unwrap(mask(wrap(json, writers)), writers.length))).toHaveLength(1);
          // A length limit cuts the innermost text and leaves the layers around it whole.
          unwrap(mask(wrap(json.slice(0, -cut), writers)), writers.length);
        }
      }),
      seeded(600),
    );
  });

  it('is never kept from a match by the scanner, wherever the text lies in a request', () => {
    let matches = 0;
    fc.assert(
      fc.property(nearMiss, fc.nat(3), fc.nat(12), fc.nat(12), (inner, offset, before, after) => {
        const prose = 'Plain words, with a token or a key among them. ';
        const text = prose.repeat(before) + inner + ` ${prose}`.repeat(after);
        const source = Source.of(`${'x'.repeat(offset)}${text}xxxx`);
        const groups = suspectPatterns(source, offset, source.buffer.length - 4);
        CREDENTIAL_PATTERNS.forEach((pattern, index) => {
          if (pattern.mask(text) === text) return;
          matches++;
          expect(groups & (1 << index)).not.toBe(0);
        });
      }),
      seeded(10_000),
    );
    expect(matches).toBeGreaterThan(5000);
  });

  it.each([
    'The bearer of bad news. Ring bearer responsibilities include walking.',
    'A risk-adjusted-return-on-capital figure, and sk-learn-is-a-machine-learning-library.',
    'Follow this to reset your password: https://example.org/reset/12b',
    'input("Enter the passphrase: ").strip() or {"Authorization": "Bearer " + own}',
    'The secret: patience. Reset your password: open the settings.',
    'client = OpenAI(api_key=os.environ["KEY"]); login(password=password, token=None)',
    'curl -H "Authorization: Bearer YOUR_API_KEY" https://example.org:8443/a?mail=ann@example.org',
    'export API_KEY=${API_KEY} PASSWORD=$PASSWORD; postgres://app:<password>@db/main',
    '{"password": {"type": "string"}, "token": "the", "max_tokens": 5, "immigrant": ["a"], "api_key": ""}',
    'A key file starts with -----BEGIN PRIVATE KEY----- and then has lines of text.',
  ])('leaves alone %j', (text) => expect(maskCredentials(text)).toBe(text));

  it('finds a key after a megabyte of text that is made to trip the patterns', () => {
    const units = [
      'eyJaaaaaaaaa',
      '\\neyJ',
      '\\',
      'token":"',
      "token':'{",
      'grant":[',
      '://a:',
      '://:a',
      'bearer ',
      ' ',
      'a',
      '1',
    ];
    units.push(
      'password=',
      'token=a(',
      'cookie: a',
      'a@a.',
      '%20sk-',
      '%20eyJ',
      '-----BEGIN PRIVATE KEY-----',
      'token\\\\\\":',
      '[',
    );
    for (const unit of units) {
      const hostile = `password${unit.repeat(1e6 / unit.length)}`;
      expect(personal(maskCredentials(`${hostile} \n sk-${SECRET}`)).slice(-80), unit).not.toContain(SECRET);
    }
  });

  it('does not run out of stack on one very long match', () => {
    const long = 'Ab1'.repeat(4e6);
    for (const lead of ['sk-', 'Bearer ', 'password=', '"secret":"', 'eyJaaaaaaaa.aaaaaaaa.'])
      expect(maskCredentials(lead + long).length, lead).toBeLessThan(40);
  });
});

describe('masking personal data', () => {
  it.each([
    ['Write to Ann.O+x@mail.example.co.uk, or józef@example.pl.', 'Write to [EMAIL], or [EMAIL].'],
    ['4111 1111 1111 1111, 4111-1111-1111-1111, 378282246310005.', '[CARD], [CARD], [CARD].'],
    ['{"card":4111111111111111,"to":"a\\nann@example.org"}', '{"card":"[CARD]","to":"a\\n[EMAIL]"}'],
  ])('masks %j', (text, masked) => expect(personal(text)).toBe(masked));

  it.each([
    '4111111111111112',
    '0.4111111111111111',
    '1798913407583',
    'zod@4.6.7',
    'logo@2x.png',
    'a4111111111111111f',
  ])('leaves alone %j', (text) => expect(personal(text)).toBe(text));

  it("applies the user's patterns to each decoded value", () => {
    expect(optionalMask({ maskPatterns: ['^ÄB-\\d+$'] })!('{"id":"\\u00c4B-12"}')).toBe('{"id":"[REDACTED]"}');
  });
});

describe.skipIf(!hasSampleData)('ordinary text', () => {
  const strings = (value: unknown): string[] =>
    typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(strings);
  const changed = (texts: string[]) => [...new Set(texts)].filter((text) => maskCredentials(text) !== text);

  it('is left alone in public questions and answers', () => {
    const lines = gunzipSync(readFileSync(samplePath('drift', 'answers.jsonl.gz')))
      .toString()
      .trim()
      .split('\n');
    const texts = lines.flatMap((line) => strings(JSON.parse(line)));
    expect(texts.length).toBeGreaterThan(1000);
    // Some answers are programs with a password in them.
    for (const text of changed(texts))
      expect(text).toMatch(/(?:passw(?:or)?d|secret|key|token)\W{1,5}\w|:\/\/\w+:\w+@/i);
    expect(changed(texts).length / new Set(texts).size).toBeLessThan(0.005);
  });

  it('is left alone in recorded traces', () => {
    const files = readdirSync(samplePath('otlp')).map((name) => readFileSync(samplePath('otlp', name), 'utf8'));
    // Gemini's thought signatures are continuation state.
    for (const text of changed(files.flatMap((file) => strings(JSON.parse(file)))))
      expect(maskCredentials(text)).toBe(text.replace(/(thought_signature": ?")[^"]+/g, '$1[REDACTED]'));
  });
});
