import { dim, plain, type Paint } from './style.js';
import { oneLine } from './text.js';
import { fit, terminalWidth, widthOf } from './width.js';

/** Text, and how to colour it once it has been made harmless and cut. `lead` is drawn before it, as it is. */
export type Cell = string | { text: string; paint?: Paint; lead?: string };

export interface Column<Row> {
  title: string;
  cell(row: Row): Cell;
  right?: boolean;
  /** It may be cut, down to this width. */
  least?: number;
  /** It is cut only when nothing else can give way, as suits an id. */
  last?: boolean;
  /** It is cut to this width, even where there is room. */
  most?: number;
  /** It is left out where the table does not fit, the highest number first. */
  spare?: number;
}

const GAP = '  ';

/** Aligned lines that fit the terminal. A column with nothing in it is left out, as is a header with no titles. */
export function table<Row>(columns: Column<Row>[], rows: Row[], indent = ''): string {
  const laid = columns.flatMap((column) => {
    const cells = rows.map((row) => {
      const cell = column.cell(row);
      const { text, paint = plain, lead = '' } = typeof cell === 'string' ? { text: cell } : cell;
      return { text: fit(oneLine(text), column.most ?? Infinity), paint, lead };
    });
    const widest = cells.reduce((most, { text, lead }) => Math.max(most, lead.length + widthOf(text)), 0);
    if (columns.some(({ title }) => title)) cells.unshift({ text: column.title, paint: dim, lead: '' });
    return widest === 0 ? [] : { ...column, cells, width: Math.max(widest, column.title.length) };
  });
  squeeze(laid, terminalWidth() - indent.length);

  const lines = (laid[0]?.cells ?? []).map((_, index) => {
    const line = laid.map(({ cells, width, right }) => {
      const { text, paint, lead } = cells[index];
      const shown = fit(text, Math.max(1, width - lead.length));
      const padding = ' '.repeat(Math.max(0, width - lead.length - widthOf(shown)));
      return right ? padding + paint(shown) : dim(lead) + paint(shown) + padding;
    });
    return (indent + line.join(GAP)).trimEnd();
  });
  return lines.join('\n');
}

/** Drops spare columns until the rest can fit, then takes from whichever has the most to give. */
function squeeze(columns: { width: number; least?: number; last?: boolean; spare?: number }[], room: number): void {
  type Sized = (typeof columns)[number];
  const narrowest = ({ width, least = width }: Sized): number => Math.min(width, least);
  const total = (size: (column: Sized) => number): number =>
    columns.reduce((sum, column) => sum + size(column) + GAP.length, -GAP.length);
  const best = (score: (column: Sized) => number): Sized | undefined =>
    columns.filter((column) => score(column) > 0).sort((a, b) => score(b) - score(a))[0];

  const slack = (column: Sized): number => (column.width - narrowest(column)) / (column.last ? 1000 : 1);

  for (const column of columns) if (column.least) column.width = Math.min(column.width, room);
  for (let spare; total(narrowest) > room && (spare = best((column) => column.spare ?? 0));)
    columns.splice(columns.indexOf(spare), 1);
  for (let wide; total(({ width }) => width) > room && (wide = best(slack));) wide.width--;
}
