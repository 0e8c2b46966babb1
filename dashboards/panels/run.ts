// Grafana alone draws this one: the portal has a page of its own for a run.
import type { PanelKind } from '../../model/dashboard.js';
import { column, filterColumn, SCORES_NEED, TIME, trouble, type Dashboard, type Panel } from '../panel.js';
import { equals, when } from '../sql.js';
import { DECISION_COLUMNS, DECISION_FIELDS } from './governance.js';

/** A graph's `sql` gives its nodes. */
export type GrafanaPanel = Panel<PanelKind | 'waterfall' | 'graph'> & { edgesSql?: string };

/** No time range applies, so that a link to a run works for as long as the run is kept. */
const THE_RUN = `${equals('run_id')} AND ${when('tenant', equals('tenant'))}`;
const NO_RUN = 'Click a run on another dashboard, or paste its id above.';
const LONGEST_TAG = 4000;

const tags = (map: string): string =>
  `CAST(mapApply((k, v) -> (k, leftUTF8(v, ${LONGEST_TAG})), ${map}), 'Array(Tuple(key String, value String))')`;
const epochMs = (time: string): string => `toUnixTimestamp64Micro(${time}) / 1000`;

/** Rows of `caller`, and the `type` and `name` of what it called. */
const CALLS = `(
  SELECT parent_agent AS caller, 'agent' AS type, agent AS name, duration_ms, failed FROM agent_turns WHERE ${THE_RUN}
  UNION ALL
  SELECT agent, 'tool', tool, duration_ms, failed FROM tool_calls WHERE ${THE_RUN}
  UNION ALL
  SELECT agent, 'model', model, duration_ms, failed FROM model_calls WHERE ${THE_RUN} AND model != ''
)`;
const CALLER = "if(caller = '', 'run:', concat('agent:', caller))";
const CALLED = "concat(type, ':', name)";

export const RUN: Dashboard<GrafanaPanel> = {
  id: 'run',
  title: 'Run',
  question: 'What happened here?',
  filters: ['tenant'],
  panels: [
    {
      id: 'summary',
      title: 'Run',
      description: 'How it ended, and what it cost.',
      kind: 'table',
      width: 24,
      height: 4,
      empty: NO_RUN,
      columns: [
        TIME,
        filterColumn('run_name'),
        column('outcome'),
        column('outcome_reason', 'text', { label: 'Reason' }),
        column('duration_ms', 'ms'),
        column('cost_usd', 'usd'),
        column('input_tokens', 'count'),
        column('output_tokens', 'count'),
        trouble('issues'),
      ],
      sql: `SELECT start_time AS time, name AS run_name, toString(r.outcome) AS outcome, outcome_reason, duration_ms,
  cost_usd, input_tokens, output_tokens, issues
FROM run_totals AS r
WHERE ${THE_RUN}`,
    },
    {
      id: 'text',
      title: 'Goal and answer',
      description: 'Empty when the runtime sent no text, or the text has expired.',
      kind: 'table',
      width: 12,
      height: 6,
      empty: NO_RUN,
      columns: [column('goal'), column('answer')],
      sql: `SELECT goal, answer
FROM run_totals
WHERE ${THE_RUN}`,
    },
    {
      id: 'findings',
      title: 'Findings',
      description: 'Problems that Spanwake detected.',
      kind: 'table',
      width: 12,
      height: 6,
      empty: 'Nothing was found in this run.',
      columns: [column('type'), column('agent'), column('message')],
      sql: `SELECT type, agent, message
FROM findings
WHERE ${THE_RUN}
ORDER BY time`,
    },
    {
      id: 'waterfall',
      title: 'Waterfall',
      description: `Every span. Attributes are cut at ${LONGEST_TAG} characters: the portal shows them whole.`,
      kind: 'waterfall',
      width: 24,
      height: 16,
      empty: NO_RUN,
      columns: [],
      // An imported workspace and the spans that were sent are two traces of the same steps. The import wins.
      sql: `WITH (
  SELECT (any(tenant), any(if(imported, [trace_id], trace_ids)), any(start_time), any(duration_ms))
  FROM (SELECT * FROM run_totals WHERE ${THE_RUN} LIMIT 1)
) AS run
SELECT toString(TraceId) AS traceID, toString(SpanId) AS spanID, ParentSpanId AS parentSpanID,
  ServiceName AS serviceName, SpanName AS operationName,
  ${epochMs('Timestamp')} AS startTime, Duration / 1e6 AS duration,
  ${tags('SpanAttributes')} AS tags,
  ${tags('ResourceAttributes')} AS serviceTags,
  if(StatusCode = 'Error', 2, 0) AS statusCode, StatusMessage AS statusMessage,
  CAST(
    arrayMap((name, time, fields) -> (name, ${epochMs('time')}, ${tags('fields')}),
      "Events.Name", "Events.Timestamp", "Events.Attributes"),
    'Array(Tuple(name String, timestamp Float64, fields Array(Tuple(key String, value String))))') AS logs
FROM otel_traces
WHERE tenant = run.1 AND TraceId IN (SELECT arrayJoin(run.2))
  AND Timestamp >= run.3 - toIntervalMillisecond(1)
  AND Timestamp <= run.3 + toIntervalMillisecond(toInt64(run.4) + 1)
ORDER BY Timestamp`,
    },
    {
      id: 'graph',
      title: 'Call graph',
      description: 'Agents, and the agents, tools and models that they called.',
      kind: 'graph',
      width: 12,
      height: 14,
      empty: NO_RUN,
      columns: [],
      // A caller is listed too, so that every edge has both its ends.
      sql: `SELECT id, substring(id, position(id, ':') + 1) AS title, splitByChar(':', id)[1] AS subtitle,
  sum(calls) AS mainstat, sum(ms) AS secondarystat,
  sum(errors) / greatest(mainstat, 1) AS arc__failed, 1 - arc__failed AS arc__succeeded
FROM ${CALLS}
ARRAY JOIN [${CALLED}, ${CALLER}] AS id, [1, 0] AS calls, [duration_ms, 0] AS ms, [toUInt8(failed), 0] AS errors
GROUP BY id
ORDER BY id`,
      edgesSql: `SELECT toJSONString([source, target]) AS id, ${CALLER} AS source, ${CALLED} AS target, count() AS mainstat
FROM ${CALLS}
GROUP BY source, target
ORDER BY id`,
    },
    {
      id: 'drift',
      title: 'Drift by step',
      description: "Spanwake's score for the run and each turn, and the runtime's own distance where it sent one.",
      kind: 'table',
      width: 12,
      height: 14,
      empty: `This run has no score. ${SCORES_NEED}`,
      columns: [
        ...['agent', 'level', 'source'].map((name) => column(name)),
        ...['score', 'distance'].map((name) => column(name, 'number')),
        column('verdict'),
        column('evidence'),
      ],
      sql: `SELECT agent, level, source, score, distance, if(drifted, 'drifted', '') AS verdict, evidence
FROM drift
WHERE ${THE_RUN}
ORDER BY level, time, source`,
    },
    {
      id: 'decisions',
      title: 'Decisions',
      description: 'Gates, policy checks, guardrails and approvals, in order.',
      kind: 'table',
      width: 24,
      height: 8,
      empty: 'This run shows no decisions. For SwarmKit, run `spanwake import --follow WORKSPACE`.',
      columns: DECISION_COLUMNS,
      sql: `SELECT ${DECISION_FIELDS}
FROM decisions
WHERE ${THE_RUN}
ORDER BY time`,
    },
  ],
};
