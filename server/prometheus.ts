import { mebibytes } from '../model/limits.js';
import type { Collector } from './collector.js';

export const PROMETHEUS_TYPE = 'text/plain; version=0.0.4; charset=utf-8';

/** One value, or one for each value of a label. Labels hold only our own words, so none needs escaping. */
type Samples = number | [label: string, values: Partial<Record<string, number>>];

/** The collector's own figures, in Prometheus's text format. A name that ends in `_total` is a counter. */
export function prometheusText(collector: Collector): string {
  const { settings, counters, pipeline, watch } = collector;
  const { version, accepted, rejected, refused, spoolBytes, setAsideBytes, lagMs, drift, problems } =
    collector.status();
  const { user, system } = process.cpuUsage();
  const restarts = { engine: watch.restarts, worker: pipeline.restarts };
  const families: [name: string, help: string, samples: Samples][] = [
    ['spanwake_build_info', 'The running version.', ['version', { [version]: 1 }]],
    ['spanwake_accepted_records_total', 'Spans, points and log records acknowledged.', ['signal', accepted]],
    ['spanwake_rejected_records_total', 'Records left out through partial success.', ['signal', rejected]],
    ['spanwake_refused_requests_total', 'OTLP requests turned down.', ['reason', { unavailable: 0, ...refused }]],
    ['spanwake_run_analyses_total', 'Analyses of runs. A run that grows is analysed again.', counters.analysedRuns],
    ['spanwake_spool_bytes', 'Size of the spool.', spoolBytes],
    ['spanwake_spool_limit_bytes', 'Size at which senders are told to retry.', mebibytes(settings.maxSpoolMib)],
    ['spanwake_set_aside_bytes', 'Size of the acknowledged records that are set aside.', setAsideBytes],
    ['spanwake_pipeline_lag_seconds', 'Wait of the oldest record not yet stored and analysed.', lagMs / 1000],
    ['spanwake_clickhouse_up', '1 while ClickHouse answers and takes inserts.', Number(pipeline.fault === undefined)],
    ['spanwake_restarts_total', 'Parts that ended and were started again.', ['part', restarts]],
    ['spanwake_drift_scored_runs_total', 'Runs scored for drift.', drift.scored],
    ['spanwake_drift_pending_runs', 'Runs that wait for their score.', drift.pending],
    ['spanwake_drift_lag_seconds', 'Wait of the oldest of those.', drift.lagMs / 1000],
    ['spanwake_problems', 'Problems that spanwake status lists.', problems.length],
    ['process_cpu_seconds_total', 'CPU time, without the engine and the model.', (user + system) / 1e6],
    ['process_resident_memory_bytes', 'Memory, without the engine and the model.', process.memoryUsage.rss()],
    ['process_start_time_seconds', 'When the process began, since 1970.', performance.timeOrigin / 1000],
  ];
  const lines = families.flatMap(([name, help, samples]) => [
    `# HELP ${name} ${help}`,
    `# TYPE ${name} ${name.endsWith('_total') ? 'counter' : 'gauge'}`,
    ...(typeof samples === 'number'
      ? [`${name} ${samples}`]
      : Object.entries(samples[1]).map(([label, value]) => `${name}{${samples[0]}="${label}"} ${value}`)),
  ]);
  return `${lines.join('\n')}\n`;
}
