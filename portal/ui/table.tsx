import type { MouseEvent, ReactNode } from 'react';
import { Link } from 'wouter';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  /** `number` is set to the right, `wide` takes the spare room, and `wraps` runs over several lines. */
  style?: string;
  /** This cell holds the row's link. Else the first does. */
  links?: boolean;
}

interface Props<Row> {
  label: string;
  columns: (Column<Row> | false)[];
  rows: Row[];
  keyOf?: (row: Row) => string;
  /** Where a click on a row leads. */
  hrefOf?: (row: Row) => string | undefined;
}

function followRowLink(event: MouseEvent<HTMLElement>): void {
  if ((event.target as Element).closest('a, button') || !getSelection()?.isCollapsed) return;
  const link = event.currentTarget.querySelector<HTMLAnchorElement>('[data-row-link]');
  if (event.metaKey || event.ctrlKey) open(link?.href);
  else link?.click();
}

export function Table<Row>({ label, columns, rows, keyOf, hrefOf }: Props<Row>): ReactNode {
  const shown = columns.filter((column) => column !== false);
  const linking = shown.find((column) => column.links) ?? shown[0];
  return (
    <table className="table" aria-label={label}>
      <thead>
        <tr>
          {shown.map(({ title, style }) => (
            <th key={title} className={style?.includes('number') ? 'number' : undefined}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => {
          const href = hrefOf?.(row);
          return (
            <tr key={keyOf?.(row) ?? index} className={href && 'opens'} onClick={href ? followRowLink : undefined}>
              {shown.map((column) => (
                <td key={column.title} className={column.style}>
                  {href && column === linking ? (
                    <Link href={href} data-row-link>
                      {column.cell(row)}
                    </Link>
                  ) : (
                    column.cell(row)
                  )}
                </td>
              ))}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
