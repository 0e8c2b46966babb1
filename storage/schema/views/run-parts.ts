// Views that unfold the arrays of a run's row.
import { LABEL, type View, type ViewColumn } from '../view.js';
import { LIVE_LISTS, RUN_LABELS, RUN_TIME, runText, usageColumns } from './runs.js';

export const RUN_CONTEXT: ViewColumn[] = [
  ...RUN_LABELS,
  ['run_id', 'String', 'Its run'],
  ['run_name', LABEL, "The run's name", 't.name'],
  ['run_start_time', RUN_TIME, "The run's start. Filter on this to read less", 't.start_time'],
  ['version', LABEL, "The run's version"],
  ['session_id', 'String', "The run's session"],
  ['user_id', 'String', "The run's user"],
  ['imported', 'Bool', 'Some of the run came from an importer'],
];

const SHOWN_BY = 'The span or log record that shows it';
const INHERITED = 'The agent, inherited from the nearest span above that names one';
const AGENT: ViewColumn = ['agent', LABEL, INHERITED];
export const AT: ViewColumn[] = [
  ['span_id', 'String', SHOWN_BY],
  ['time', RUN_TIME, 'When it began'],
  ['agent', 'String', INHERITED],
];

/** Each of `columns` is a field of the list's item `x`, unless it has an expression. */
function unfold(name: string, list: string, comment: string, columns: ViewColumn[], alongside = ''): View {
  const own = columns.map(([column, type, about, expression = `x.${column}`]): ViewColumn => [
    column,
    type,
    about,
    expression,
  ]);
  const from = `run_rows AS t FINAL ARRAY JOIN t.${list} AS x${alongside} WHERE ${LIVE_LISTS}`;
  return { name, comment, columns: [...RUN_CONTEXT, ...own], from };
}

/** The item's figures are `f`. */
function unfoldWithFigures(name: string, list: string, comment: string, columns: ViewColumn[]): View {
  return unfold(name, list, comment, columns, `, t.${list}_figures AS f`);
}

function unfoldReports(name: string, list: string, comment: string, columns: ViewColumn[], alongside?: string): View {
  return unfold(name, list, comment, [...AT, ...columns], alongside);
}

const MODEL: ViewColumn = ['model', LABEL, 'The model that answered, else the one asked for'];
const PROVIDER: ViewColumn = ['provider', LABEL, 'As the runtime names it'];

const WORK: ViewColumn[] = [
  ['span_id', 'String', SHOWN_BY, 'lower(hex(x.span_id))'],
  ['time', RUN_TIME, 'When it began', 't.start_time + toIntervalMicrosecond(f.after_us)'],
  AGENT,
  ['duration_ms', 'Float64', 'How long it took, to the microsecond', 'f.duration_us / 1000'],
  ['failed', 'Bool', 'It ended in an error', 'f.failed'],
];

const RUN_END: ViewColumn = [
  'run_end_time',
  RUN_TIME,
  "The end of the run's last span",
  't.start_time + toIntervalMicrosecond(t.duration_us)',
];

export const RUN_PART_VIEWS: View[] = [
  unfoldWithFigures('model_calls', 'call', 'One row per model or embedding call, counted once: safe to sum.', [
    ...WORK,
    ['kind', 'String', 'model or embedding', "if(f.embedding, 'embedding', 'model')"],
    MODEL,
    PROVIDER,
    ['calls', 'UInt32', '1, unless a runtime gives one figure for several calls', 'f.calls'],
    ...usageColumns('f', 'x'),
    ['cost_source', LABEL, 'reported, custom or registry; empty when unpriced'],
    ['finish_reason', LABEL, 'stop, length, tool_call, content_filter, error, or as sent'],
  ]),
  unfoldWithFigures(
    'model_spend',
    'spend',
    '`model_calls` added up by run, agent and model: the same totals, faster.',
    [
      AGENT,
      MODEL,
      PROVIDER,
      ['unpriced_calls', 'UInt32', 'Calls that used tokens and have no cost', 'f.unpriced_calls'],
      ...usageColumns('f', 'x'),
    ],
  ),
  unfoldWithFigures('tool_calls', 'tool', 'One row per tool call.', [...WORK, ['tool', LABEL, 'The tool', 'x.name']]),
  unfoldWithFigures('agent_turns', 'turn', 'One row per invocation of an agent.', [
    ...WORK,
    ['parent_agent', LABEL, 'The agent that called it'],
  ]),
  unfoldReports(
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
  unfoldReports(
    'runtime_drift',
    'reported',
    'One row per drift score that a runtime worked out by itself, as in `drift`.',
    [
      ['source', 'String', 'The runtime'],
      ['distance', 'Float64', 'Its figure'],
      ['threshold', 'Nullable(Float64)', 'Its limit on that'],
      ['drifted', 'Bool', 'It is above the limit'],
      RUN_END,
    ],
  ),
  unfoldReports('incidents', 'incident', 'One row per retry, fallback, recovery or other intervention by a runtime.', [
    ['type', 'String', 'retry, fallback, recovery, recovery_failed, drop, nudge, refusal or wait'],
    ['rule', 'String', 'The limit or guard behind it'],
    ['target', 'String', 'The tool or model concerned'],
  ]),
  unfoldReports('evaluations', 'evaluation', 'One row per evaluation result that a runtime sent.', [
    ['name', 'String', 'The evaluation'],
    ['score', 'Nullable(Float64)', 'Its score'],
    ['label', 'String', 'Its label'],
  ]),
];
