import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';

const NARROW = /^[ -~·–…→✓✗│├└─]*$/;

/** The terminal's width. Output to a pipe or a file is never cut, unless COLUMNS asks for it. */
export function terminalWidth(): number {
  return Math.max(40, process.stdout.columns || Number(process.env.COLUMNS) || Infinity);
}

/** In columns: colour takes none, and a Chinese character or an emoji takes two. */
export function widthOf(text: string): number {
  return NARROW.test(text) ? text.length : stringWidth(text);
}

/** Cuts uncoloured text to a width, with … where it was cut. */
export function fit(text: string, width: number): string {
  if (width === Infinity || (text.length <= width * 8 && widthOf(text) <= width)) return text;
  const head = text.slice(0, width * 8);
  if (NARROW.test(head)) return `${head.slice(0, Math.max(0, width - 1))}…`;
  let [kept, used] = ['', 1];
  for (const { segment } of new Intl.Segmenter().segment(head)) {
    if ((used += widthOf(segment)) > width) break;
    kept += segment;
  }
  return `${kept}…`;
}

/** Folds text, which may be coloured, to the terminal's width. The first line can have a lead of its own. */
export function wrap(text: string, indent = '', lead = indent): string {
  const width = Math.max(20, terminalWidth() - widthOf(indent));
  const fold = (line: string): string[] =>
    width === Infinity || widthOf(line) <= width
      ? [line]
      : wrapAnsi(line, width, { hard: true, trim: false }).replaceAll('\n ', '\n').split('\n');
  const lines = text.replaceAll('\t', '  ').split('\n').flatMap(fold);
  return lines.map((line, index) => ((index === 0 ? lead : indent) + line).trimEnd()).join('\n');
}
