import { liveText, unexpired } from '../../rows/expiry.js';
import { OUTCOME_TYPE } from '../outcome-type.js';
import { COMMON_COLUMNS, LABEL, visibleTenant, type View, type ViewColumn } from '../view.js';

export const RUN_TIME = "DateTime64(6, 'UTC')";
/** Enough for a view of a run's lists, as a tombstone's are empty. Taking its row out would copy all the others. */
export const LIVE_LISTS = `${unexpired('t.')} AND ${visibleTenant('t.tenant')}`;
export const LIVE_RUN = `${LIVE_LISTS} AND NOT t.superseded`;

/** Text that belongs to the run `t`, and expires with its own. */
export function runText(expression: string): string {
  return liveText(expression, "''", 't.');
}

/** Neither is stored where it would be a repeat. */
export const TRACE_ID = "if(t.trace_id = '', t.run_id, t.trace_id)";
export const TRACE_IDS = `if(empty(t.trace_ids), [${TRACE_ID}], t.trace_ids)`;

export const RUN_LABELS = COMMON_COLUMNS.map(([name, , comment]): ViewColumn => [name, LABEL, comment]);

/** The aliases are the run's, or those of one of its calls. */
export function usageColumns(tokens: string, cost: string): ViewColumn[] {
  const column = (name: string, type: string, comment: string): ViewColumn => [
    name,
    `Nullable(${type})`,
    comment,
    `${type === 'UInt64' ? tokens : cost}.${name}`,
  ];
  return [
    column('input_tokens', 'UInt64', 'Includes cached tokens; NULL when not reported'),
    column('output_tokens', 'UInt64', 'Includes reasoning tokens; NULL when not reported'),
    column('cache_read_tokens', 'UInt64', 'The part of the input that was read from a cache'),
    column('cache_write_tokens', 'UInt64', 'The part of the input that was written to a cache'),
    column('reasoning_tokens', 'UInt64', 'The part of the output that was reasoning'),
    column('cost_usd', 'Float64', 'The reported cost, else the priced one; NULL when there is neither'),
  ];
}

const TOTALS: ViewColumn[] = [
  ...RUN_LABELS,
  ['run_id', 'String', "The runtime's run id, else the trace id"],
  ['trace_id', 'String', "The run's first trace", TRACE_ID],
  ['trace_ids', 'Array(String)', "All of the run's traces", TRACE_IDS],
  ['name', LABEL, 'Its topology, workflow or root agent'],
  ['version', LABEL, 'The version of that, else of the service'],
  ['source', LABEL, 'The dialect or importer that described it'],
  ['origin', LABEL, 'What started it, where the runtime says'],
  ['session_id', 'String', 'Its conversation or session'],
  ['user_id', 'String', 'The end user'],
  [
    'ids',
    'Map(String, String)',
    'Other ids that were sent: tenant, actor, request, correlation, thread, turn, operation',
  ],
  ['imported', 'Bool', 'Some of it came from an importer'],
  [
    'outcome',
    OUTCOME_TYPE,
    'How it ended. A run that is silent for an hour without its root is unknown',
    `if(t.outcome = 'running' AND t.analysed_at < now64(3) - INTERVAL 1 HOUR, 'unknown'::${OUTCOME_TYPE}, t.outcome)`,
  ],
  [
    'outcome_reason',
    'String',
    'Why it ended so, where that is known; expires with the text',
    runText('t.outcome_reason'),
  ],
  ['start_time', RUN_TIME, 'When its first span began. Filter on this to read less'],
  ['duration_ms', 'Float64', 'From then to the end of its last span', 't.duration_us / 1000'],
  ['analysed_at', "DateTime64(3, 'UTC')", 'When this row was last worked out'],
  ['span_count', 'UInt32', 'Its spans'],
  ['agents', 'Array(String)', 'The agents that took part, in order of appearance'],
  ['models', 'Array(String)', 'The models that it called', 'arrayDistinct(t.spend.model)'],
  ['model_calls', 'UInt32', 'Model and embedding calls', 't.model_call_count'],
  ['unpriced_calls', 'UInt32', 'Calls that used tokens and have no cost, so are missing from `cost_usd`'],
  ['tool_calls', 'UInt32', 'Tool calls', 't.tool_call_count'],
  ['offered_tools', 'Array(String)', 'The tools that its models were offered'],
  ...usageColumns('t', 't'),
  ['goal', 'String', 'What it was asked; empty when no text was sent, or it has expired', runText('t.goal')],
  ['answer', 'String', 'What it answered; empty likewise', runText('t.answer')],
  ['issues', 'UInt32', 'Failed gates, denied tool calls and errors'],
];

const runTotals: View = {
  name: 'run_totals',
  comment: 'The same rows as `runs`, without the drift columns. It needs no join, so it is faster over many runs.',
  columns: [...TOTALS, ['findings', 'UInt64', 'Its rows in `findings`, but for drift', 't.finding.size0']],
  from: `run_rows AS t FINAL WHERE ${LIVE_RUN}`,
};

/** A score holds only for the analysis that it was made from. */
export const SAME_ANALYSIS =
  'd.tenant = t.tenant AND d.start_time = t.start_time AND d.run_id = t.run_id AND d.analysis = t.analysis';

const runs: View = {
  name: 'runs',
  comment: 'One row per run. For totals across runs, sum `model_calls`.',
  columns: [
    ...TOTALS,
    [
      'findings',
      'UInt64',
      'Its rows in `findings`',
      't.finding.size0 + (has(d.scored.drifted, true) OR has(t.reported.drifted, true))',
    ],
    ['drift_distance', 'Nullable(Float64)', "1 − cosine of the goal's and the answer's embeddings", 'd.distance'],
    ['drift_score', 'Nullable(Float64)', "Spanwake's verdict on the whole trajectory, from 0 to 1", 'd.score'],
    ['drifted', 'Bool', 'The score is above the threshold', 'd.drifted'],
    [
      'drift_state',
      'String',
      'scored, pending or no_text',
      "multiIf(d.score IS NOT NULL, 'scored', t.scorable AND t.text_expires > now() AND (d.analysis = 0 OR t.outcome = 'running'), 'pending', 'no_text')",
    ],
  ],
  from: `run_rows AS t FINAL
LEFT JOIN run_drift AS d FINAL ON ${SAME_ANALYSIS}
WHERE ${LIVE_RUN}`,
};

export const RUN_VIEWS = [runs, runTotals];
