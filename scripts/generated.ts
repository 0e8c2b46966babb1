import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dashboardFiles } from '../dashboards/render/dashboards.js';
import { viewReference } from '../storage/schema/reference.js';

const ROOT = join(import.meta.dirname, '..');
const MARKER = '<!-- `npm run generate` writes the rest of this page from storage/schema/views/. -->\n';

/** The committed files that are made from code, each with what it should hold. */
export function generatedFiles(): [path: string, content: string][] {
  const page = join(ROOT, 'docs/sql.md');
  const [written] = readFileSync(page, 'utf8').split(MARKER);
  const dashboards = Object.entries(dashboardFiles());
  return [
    ...dashboards.map(([name, json]): [string, string] => [join(ROOT, 'dashboards/grafana', name), json]),
    [page, `${written}${MARKER}\n${viewReference()}`],
  ];
}
