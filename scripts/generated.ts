import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dashboardFiles } from '../dashboards/render/dashboards.js';
import { helpOf, optionName, type Setting } from '../server/config/setting.js';
import { SETTINGS } from '../server/config/settings.js';
import { viewReference } from '../storage/schema/reference.js';

const ROOT = join(import.meta.dirname, '..');

/** The committed files that are made from code, each with what it should hold. */
export function generatedFiles(): [path: string, content: string][] {
  const dashboards = Object.entries(dashboardFiles());
  return [
    ...dashboards.map(([name, json]): [string, string] => [join(ROOT, 'dashboards/grafana', name), json]),
    pageEndingWith('docs/sql.md', 'storage/schema/views/', viewReference()),
    pageEndingWith('docs/configuration.md', 'server/config/settings.ts', settingsTable()),
  ];
}

function pageEndingWith(page: string, source: string, generated: string): [string, string] {
  const marker = `<!-- \`npm run generate\` writes the rest of this page from ${source}. -->\n`;
  const [written] = readFileSync(join(ROOT, page), 'utf8').split(marker);
  return [join(ROOT, page), `${written}${marker}\n${generated}`];
}

function settingsTable(): string {
  const rows = Object.entries<Setting>(SETTINGS).map(([name, setting]) =>
    [`\`--${optionName(name)} ${setting.placeholder}`.trim() + '`', helpOf(setting)]
      .map((cell) => cell.replaceAll('|', '\\|'))
      .join(' | '),
  );
  return `| Setting | Meaning |\n|---|---|\n${rows.map((row) => `| ${row} |\n`).join('')}`;
}
