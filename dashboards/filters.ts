import { FILTERS, type FilterName } from '../model/dashboard.js';
import { equals, inRange, when } from './sql.js';

const MOST_CHOICES = 1000;

/** Where each filter's values are found. */
const SOURCES: Record<FilterName, { label: string; expression: string }> = {
  tenant: { label: 'Tenant', expression: 'tenant' },
  environment: { label: 'Environment', expression: 'environment' },
  service: { label: 'Service', expression: 'service' },
  run_name: { label: 'Run name', expression: 'name' },
  version: { label: 'Version', expression: 'version' },
  agent: { label: 'Agent', expression: 'arrayJoin(agents)' },
  model: { label: 'Model', expression: 'arrayJoin(models)' },
};

export function filterLabel(filter: FilterName): string {
  return SOURCES[filter].label;
}

/** A filter offers the values that are left by those before it, as far as the run's name. */
export function choicesSql(filter: FilterName): string {
  const earlier = FILTERS.slice(0, Math.min(FILTERS.indexOf(filter), FILTERS.indexOf('version')));
  const conditions = earlier.map((name) => when(name, equals(name, SOURCES[name].expression)));
  return `SELECT ${SOURCES[filter].expression} AS choice
FROM run_totals
WHERE ${[inRange('start_time'), ...conditions].join('\n  AND ')}
GROUP BY choice
HAVING choice != ''
ORDER BY choice
LIMIT ${MOST_CHOICES}`;
}
