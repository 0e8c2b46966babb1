// `swarmkit serve` sends its policy checks, approval waits and drift as metrics, which name no run. Its workspace,
// once imported, tells of the same events run by run. These queries give both, and each event once.
import { equals, inRange, matching, PARTS } from './sql.js';

/** Picks metric points. A filter that they cannot answer leaves them all out. */
export function points(names: string[], agent = 'false'): string {
  return `name IN (${names.map((name) => `'${name}'`).join(', ')})
  AND ${matching('time', { run_name: 'false', version: 'false', model: 'false', agent })}`;
}

interface Overlap {
  metrics: string[];
  agent?: string;
  /** The view that holds the same events by run, and which of its rows do. */
  view: string;
  rows: string;
  /** What a point and a row must share to be about the same events. */
  pointTopic: string;
  rowTopic: string;
}

/** A runtime can count an event a moment outside its run. */
const SLACK = 'toIntervalSecond(5)';

/** The points that lie outside the time for which runs tell of the same events. */
function uncovered({ metrics, agent, view, rows, pointTopic, rowTopic }: Overlap): string {
  // With no such metrics the set of tenants is empty, and no run is read.
  return `(
    SELECT tenant, service, environment, name, time, since, attributes, value, count, ${pointTopic} AS topic
    FROM metrics
    WHERE ${points(metrics, agent)} AND (value > 0 OR count > 0)
  ) AS point
  LEFT JOIN (
    SELECT tenant, service, environment, ${rowTopic} AS topic,
      count() AS events, min(run_start_time) AS first, max(run_end_time) AS last
    FROM ${view}
    WHERE ${inRange('run_start_time')} AND ${rows}
      AND tenant IN (SELECT tenant FROM metrics WHERE name = '${metrics[0]}')
    GROUP BY ALL
  ) AS told USING (tenant, service, environment, topic)
  WHERE told.events = 0 OR point.since > told.last + ${SLACK} OR point.time < told.first - ${SLACK}`;
}

/** The workspace logs checks on tool calls without their scope, and of other checks only the denials. */
const checkTopic = (verdict: string, scope: string): string =>
  `concat(${verdict}, ' ', if(${scope} IN ('agent:execute', 'context:retrieve'), ${scope}, ''))`;

/** Rows of `at`, `agent`, `kind`, `policy`, `scope`, `verdict`, and `n`, the number of decisions. */
export const DECISIONS = `(
  SELECT run_start_time AS at, agent, kind, policy, scope, verdict, toUInt64(1) AS n
  FROM decisions
  WHERE ${PARTS}
  UNION ALL
  SELECT time, '', 'policy', '', attributes['scope'], attributes['decision'], toUInt64(ifNull(value, 0))
  FROM ${uncovered({
    metrics: ['swarmkit.governance.decisions.total'],
    view: 'decisions',
    rows: "kind = 'policy'",
    pointTopic: checkTopic("attributes['decision']", "attributes['scope']"),
    rowTopic: checkTopic('verdict', 'scope'),
  })}
)`;

const ANSWERED = "kind = 'approval' AND verdict != 'escalate' AND wait_ms IS NOT NULL";

/** Rows of `at`, `scope`, `n` approvals, their `total_ms`, and `single_ms` where a row is one approval. */
export const APPROVAL_WAITS = `(
  SELECT run_start_time AS at, if(d.scope = '', policy, d.scope) AS scope, toUInt64(1) AS n,
    wait_ms AS total_ms, wait_ms AS single_ms
  FROM decisions AS d
  WHERE ${PARTS} AND ${ANSWERED}
  UNION ALL
  SELECT time, attributes['scope'], ifNull(count, 0), value, if(count = 1, value, NULL)
  FROM ${uncovered({
    metrics: ['swarmkit.approval.wait_ms'],
    view: 'decisions',
    rows: ANSWERED,
    pointTopic: "'approval'",
    rowTopic: "'approval'",
  })}
)`;

const SCORE = 'swarmkit.agent.drift.score';

/** Rows of `at`, `agent`, `n` answers that a runtime scored, their `total` distance, and `breached`. */
export const RUNTIME_DRIFT = `(
  SELECT run_start_time AS at, agent, toUInt64(1) AS n, distance AS total, toUInt64(drifted) AS breached
  FROM runtime_drift
  WHERE ${PARTS}
  UNION ALL
  SELECT time, topic, ifNull(count, 0), if(name = '${SCORE}', ifNull(value, 0), 0),
    if(name = '${SCORE}', 0, toUInt64(ifNull(value, 0)))
  FROM ${uncovered({
    metrics: [SCORE, 'swarmkit.agent.drift.breaches.total'],
    agent: equals('agent', "attributes['agent_id']"),
    view: 'runtime_drift',
    rows: 'true',
    pointTopic: "attributes['agent_id']",
    rowTopic: 'agent',
  })}
)`;
