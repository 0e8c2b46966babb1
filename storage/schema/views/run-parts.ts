// Views that unfold the arrays of a run's row.
import { COMMON_COLUMNS, type View, type ViewColumn } from '../view.js';
import { LIVE_RUN, RUN_TIME, runText, usageColumns } from './runs.js';

export const RUN_CONTEXT: ViewColumn[] = [
  ...COMMON_COLUMNS,
  ['run_id', 'String', 'Its run'],
  ['run_name', 'String', "The run's name", 't.name'],
  ['run_start_time', RUN_TIME, "The run's start. Filter on this to read less", 't.start_time'],
  ['version', 'String', "The run's version"],
  ['session_id', 'String', "The run's session"],
  ['user_id', 'String', "The run's user"],
  ['imported', 'Bool', 'Some of the run came from an importer'],
];

/** Each of `columns` is a field of the array, unless it has an expression, in which the item is `x`, at `position`. */
function unfold(name: string, nested: string, comment: string, columns: ViewColumn[]): View {
  const own: ViewColumn[] = [
    ['span_id', 'String', 'The span or log record that shows it'],
    ['time', RUN_TIME, 'When it began'],
    ['agent', 'String', 'The agent, inherited from the nearest span above that names one'],
    ...columns,
  ];
  const numbered = columns.some(([, , , expression]) => expression?.includes('position'));
  const positions = numbered ? `, arrayEnumerate(t.${nested}.span_id) AS position` : '';
  return {
    name,
    comment,
    columns: [
      ...RUN_CONTEXT,
      ...own.map(([column, type, about, expression]): ViewColumn => [column, type, about, expression ?? `x.${column}`]),
    ],
    from: `run_rows AS t FINAL ARRAY JOIN t.${nested} AS x${positions} WHERE ${LIVE_RUN}`,
  };
}

const WORK: ViewColumn[] = [
  ['duration_ms', 'Float64', 'How long it took'],
  ['failed', 'Bool', 'It ended in an error'],
];

const RUN_END: ViewColumn = [
  'run_end_time',
  RUN_TIME,
  "The end of the run's last span",
  't.start_time + toIntervalMicrosecond(toInt64(t.duration_ms * 1000))',
];

export const RUN_PART_VIEWS: View[] = [
  unfold('model_calls', 'call', 'One row per model or embedding call, counted once: safe to sum.', [
    ...WORK,
    ['kind', 'String', 'model or embedding', "if(x.embedding, 'embedding', 'model')"],
    ['model', 'String', 'The model that answered, else the one asked for'],
    ['provider', 'String', 'As the runtime names it'],
    ['calls', 'UInt32', '1, unless a runtime gives one figure for several calls'],
    ...usageColumns('x'),
    ['cost_source', 'String', 'reported, custom or registry; empty when unpriced'],
    ['finish_reason', 'String', 'stop, length, tool_call, content_filter, error, or as sent'],
  ]),
  unfold('tool_calls', 'tool', 'One row per tool call.', [...WORK, ['tool', 'String', 'The tool', 'x.name']]),
  unfold('agent_turns', 'turn', 'One row per invocation of an agent.', [
    ...WORK,
    ['parent_agent', 'String', 'The agent that called it'],
  ]),
  unfold('decisions', 'decision', 'One row per gate, policy check, guardrail or approval.', [
    ['kind', 'String', 'gate, policy, guardrail or approval'],
    ['policy', 'String', 'The gate, rule or guard'],
    ['scope', 'String', 'What it covers'],
    ['tool', 'String', 'The tool call that it was about, if any'],
    ['verdict', 'String', 'allow, deny, rewrite, escalate or unknown'],
    ['reason', 'String', 'Why; expires with the text', runText('arrayElement(t.decision_reasons, position)')],
    ['decided_by', 'String', 'Who or what decided'],
    ['wait_ms', 'Nullable(Float64)', 'How long the run waited for it'],
    RUN_END,
  ]),
  unfold('runtime_drift', 'reported', 'One row per drift score that a runtime worked out by itself, as in `drift`.', [
    ['source', 'String', 'The runtime'],
    ['distance', 'Float64', 'Its figure'],
    ['threshold', 'Nullable(Float64)', 'Its limit on that'],
    ['drifted', 'Bool', 'It is above the limit'],
    RUN_END,
  ]),
  unfold('incidents', 'incident', 'One row per retry, fallback, recovery or other intervention by a runtime.', [
    ['type', 'String', 'retry, fallback, recovery, recovery_failed, drop, nudge, refusal or wait'],
    ['rule', 'String', 'The limit or guard behind it'],
    ['target', 'String', 'The tool or model concerned'],
  ]),
  unfold('evaluations', 'evaluation', 'One row per evaluation result that a runtime sent.', [
    ['name', 'String', 'The evaluation'],
    ['score', 'Nullable(Float64)', 'Its score'],
    ['label', 'String', 'Its label'],
  ]),
];
