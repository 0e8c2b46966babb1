/** A stretch of text and how to set it. Users' text reaches the page only as these, never as markup. */
export interface Piece {
  text: string;
  as?: 'mark' | 'ins' | 'del' | 'json-key' | 'json-literal';
}

/** Larger JSON is shown as it came, so that opening a span stays instant. */
const LONGEST_LAID_OUT = 500_000;
const DEEPEST_INDENT = 24;
const JSON_TOKEN = /"(?:[^"\\]+|\\.)*"|[{[]\s*[}\]]|[{}[\],:]|[^\s{}[\],:"]+/g;

function isJson(text: string): boolean {
  if (text.length > LONGEST_LAID_OUT || !/^\s*[{[]/.test(text)) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Indents JSON token by token, because parsing and printing it would round long ids and drop repeated keys. */
export function jsonPieces(text: string): Piece[] | undefined {
  if (!isJson(text)) return undefined;
  const tokens = text.match(JSON_TOKEN)!;
  let depth = 0;
  const newLine = (): string => `\n${'  '.repeat(Math.min(depth, DEEPEST_INDENT))}`;
  return tokens.map((token, index): Piece => {
    if (token === '{' || token === '[') depth++;
    if (token === '}' || token === ']') depth--;
    if ('{[,'.includes(token)) return { text: token + newLine() };
    if ('}]'.includes(token)) return { text: newLine() + token };
    if (token === ':') return { text: ': ' };
    if (!token.startsWith('"')) return { text: token, as: 'json-literal' };
    return { text: `"${JSON.parse(token)}"`, as: tokens[index + 1] === ':' ? 'json-key' : undefined };
  });
}

/** Marks where a passage stands in a text. A passage may have been cut short, and its spacing and quoting changed. */
export function markPassage(pieces: Piece[], passage: string | undefined): Piece[] {
  const words = passage?.match(/[\p{L}\p{N}]+/gu);
  if (!words) return pieces;
  const whole = pieces.map((piece) => piece.text).join('');
  const found = new RegExp(words.join('(?:\\\\[nrt]|[^\\p{L}\\p{N}\\\\]|\\\\(?![nrt]))+'), 'iu').exec(whole);
  if (!found) return pieces;
  let offset = 0;
  return pieces.flatMap((piece): Piece[] => {
    const start = Math.max(found.index - offset, 0);
    const end = Math.max(found.index + found[0].length - offset, 0);
    offset += piece.text.length;
    const parts: Piece[] = [
      { ...piece, text: piece.text.slice(0, start) },
      { text: piece.text.slice(start, end), as: 'mark' },
      { ...piece, text: piece.text.slice(end) },
    ];
    return parts.filter((part) => part.text);
  });
}

/** The first `length` characters. */
export function leading(pieces: Piece[], length: number): Piece[] {
  const kept: Piece[] = [];
  for (const piece of pieces) {
    if (length <= 0) break;
    kept.push({ ...piece, text: piece.text.slice(0, length) });
    length -= piece.text.length;
  }
  return kept;
}
