import type { Builder, Dataquery } from '@grafana/grafana-foundation-sdk/cog';
import { FROM, replaceConditions, STEP, TO } from '../sql.js';

export const DATA_SOURCE = { type: 'grafana-clickhouse-datasource', uid: 'spanwake' };
export const PLUGIN_VERSION = '4.20.0';

/** The plugin's result formats. */
const FORMATS = { timeseries: 0, table: 1, traces: 3 };

/**
 * Grafana's quoting formats leave backslashes alone, which ClickHouse reads as escapes. Percent-encoding leaves nothing
 * that can end a literal or start a macro.
 */
export function grafanaSql(sql: string): string {
  return replaceConditions(sql, (variable, condition) => `$__conditionalAll(${condition}, $${variable})`)
    .replaceAll(FROM, () => '$__fromTime_ms')
    .replaceAll(TO, () => '$__toTime_ms')
    .replaceAll(STEP, () => '$__interval_s')
    .replace(/\{(\w+):String\}/g, (_, variable) => `decodeURLComponent('\${${variable}:percentencode}')`);
}

/** The SDK has no builder for this plugin's queries. */
export function target(sql: string, queryType: keyof typeof FORMATS, refId = 'A'): Builder<Dataquery> {
  const query = {
    refId,
    datasource: DATA_SOURCE,
    editorType: 'sql',
    pluginVersion: PLUGIN_VERSION,
    queryType,
    format: FORMATS[queryType],
    rawSql: grafanaSql(sql),
    _implementsDataqueryVariant(): void {},
  };
  return { build: () => query };
}

export function dashboardUid(id: string): string {
  return `spanwake-${id}`;
}
