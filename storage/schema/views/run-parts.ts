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

const AGENT: ViewColumn = ['agent', 'String', 'The agent, inherited from the nearest span above that names one'];
const AT: ViewColumn[] = [
  ['span_id', 'String', 'The span or log record that shows it'],
  ['time', RUN_TIME, 'When it began'],
  AGENT,
];

/**
 * Each of `columns` is a field of the array, unless it has an expression, in which the item is `x`. ClickHouse reads
 * every field that a view unfolds, whatever a query asks for, so only those that the view names are unfolded.
 */
function unfoldFields(name: string, nested: string, comment: string, columns: ViewColumn[], alongside = ''): View {
  const fields = new Set<string>();
  const own = columns.map(([column, type, about, expression = `x.${column}`]): ViewColumn => {
    for (const [, field] of expression.matchAll(/\bx\.(\w+)/g)) fields.add(field);
    return [column, type, about, expression.replace(/\bx\./g, 'x_')];
  });
  const arrays = [...fields].map((field) => `t.${nested}.${field} AS x_${field}`);
  const from = `run_rows AS t FINAL ARRAY JOIN ${arrays.join(', ')}${alongside} WHERE ${LIVE_RUN}`;
  return { name, comment, columns: [...RUN_CONTEXT, ...own], from };
}

function unfold(name: string, nested: string, comment: string, columns: ViewColumn[], alongside?: string): View {
  return unfoldFields(name, nested, comment, [...AT, ...columns], alongside);
}

const MODEL: ViewColumn = ['model', 'String', 'The model that answered, else the one asked for'];
const PROVIDER: ViewColumn = ['provider', 'String', 'As the runtime names it'];
const CALLS: ViewColumn = ['calls', 'UInt32', '1, unless a runtime gives one figure for several calls'];
const FINISH: ViewColumn = ['finish_reason', 'String', 'stop, length, tool_call, content_filter, error, or as sent'];

const WORK: ViewColumn[] = [
  ['duration_ms', 'Float64', 'How long it took'],
  ['failed', 'Bool', 'It ended in an error'],
];

const TOOL: ViewColumn[] = [...WORK, ['tool', 'String', 'The tool', 'x.name']];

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
    MODEL,
    PROVIDER,
    CALLS,
    ...usageColumns('x'),
    ['cost_source', 'String', 'reported, custom or registry; empty when unpriced'],
    FINISH,
  ]),
  unfoldFields('model_spend', 'spend', '`model_calls` added up by run, agent and model: the same totals, faster.', [
    AGENT,
    MODEL,
    PROVIDER,
    ['unpriced_calls', 'UInt32', 'Calls that used tokens and have no cost'],
    ...usageColumns('x'),
  ]),
  unfoldFields('model_timings', 'call', 'The rows of `model_calls` without their ids and usage, which is faster.', [
    AGENT,
    MODEL,
    CALLS,
    ...WORK,
    FINISH,
  ]),
  unfoldFields('tool_timings', 'tool', 'The rows of `tool_calls` without their ids, which is faster.', [
    AGENT,
    ...TOOL,
  ]),
  unfold('tool_calls', 'tool', 'One row per tool call.', TOOL),
  unfold('agent_turns', 'turn', 'One row per invocation of an agent.', [
    ...WORK,
    ['parent_agent', 'String', 'The agent that called it'],
  ]),
  unfold(
    'decisions',
    'decision',
    'One row per gate, policy check, guardrail or approval.',
    [
      ['kind', 'String', 'gate, policy, guardrail or approval'],
      ['policy', 'String', 'The gate, rule or guard'],
      ['scope', 'String', 'What it covers'],
      ['tool', 'String', 'The tool call that it was about, if any'],
      ['verdict', 'String', 'allow, deny, rewrite, escalate or unknown'],
      ['reason', 'String', 'Why; expires with the text', runText('own_reason')],
      ['decided_by', 'String', 'Who or what decided'],
      ['wait_ms', 'Nullable(Float64)', 'How long the run waited for it'],
      RUN_END,
    ],
    ', arrayResize(t.decision_reasons, length(t.decision.kind)) AS own_reason',
  ),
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
