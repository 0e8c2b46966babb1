import { VIEWS } from './views/index.js';

const cell = (text: string): string => text.replaceAll('|', '\\|');

/** Every view and column as Markdown, from the comments that ClickHouse shows too. */
export function viewReference(): string {
  return VIEWS.map(({ name, comment, columns }) => {
    const rows = columns.map(([column, type, about]) => `| \`${column}\` | \`${type}\` | ${cell(about)} |`);
    return `### ${name}\n\n${comment}\n\n| Column | Type | Meaning |\n|---|---|---|\n${rows.join('\n')}\n`;
  }).join('\n');
}
