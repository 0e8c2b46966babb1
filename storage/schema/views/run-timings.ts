import { LABEL, type View, type ViewColumn } from '../view.js';
import { RUN_CONTEXT } from './run-parts.js';
import { LIVE_LISTS } from './runs.js';

function list(name: string, type: string, comment: string, field: string): ViewColumn {
  return [name, `Array(${type})`, comment, `t.${field}`];
}

/** ClickHouse reads every array that a view unfolds, but only those it needs of the ones that the query unfolds. */
export const RUN_TIMINGS_VIEW: View = {
  name: 'run_timings',
  comment:
    "Each run's `model_calls` and `tool_calls` as parallel arrays, which are faster to ARRAY JOIN than those views are " +
    'to read. Do not count its rows: some empty ones are not runs.',
  columns: [
    ...RUN_CONTEXT,
    list('model_agents', LABEL, "Each model call's agent", 'call.agent'),
    list('model_names', LABEL, 'Its model', 'call.model'),
    list('model_us', 'UInt64', 'How long it took, in microseconds', 'call_figures.duration_us'),
    list('model_failed', 'Bool', 'It ended in an error', 'call_figures.failed'),
    list('model_counts', 'UInt32', '1, unless a runtime gives one figure for several calls', 'call_figures.calls'),
    list('model_finish_reasons', LABEL, 'Why it ended', 'call.finish_reason'),
    list('tool_agents', LABEL, "Each tool call's agent", 'tool.agent'),
    list('tool_names', LABEL, 'Its tool', 'tool.name'),
    list('tool_us', 'UInt64', 'How long it took, in microseconds', 'tool_figures.duration_us'),
    list('tool_failed', 'Bool', 'It ended in an error', 'tool_figures.failed'),
  ],
  from: `run_rows AS t FINAL WHERE ${LIVE_LISTS}`,
};
