import type { View } from '../view.js';
import { RUN_CONTEXT } from './run-parts.js';
import { LIVE_RUN, RUN_TIME, runText, SAME_ANALYSIS } from './runs.js';

const RUN = `t.tenant AS tenant, t.service AS service, t.environment AS environment, t.run_id AS run_id, t.name AS name,
    t.start_time AS start_time, t.version AS version, t.session_id AS session_id, t.user_id AS user_id,
    t.imported AS imported, x.span_id AS span_id, x.time AS time, x.agent AS agent`;

export const DRIFT_VIEW: View = {
  name: 'drift',
  comment: 'One row per scored run or agent turn, and one per score that a runtime worked out by itself.',
  columns: [
    ...RUN_CONTEXT,
    ['span_id', 'String', 'The span of the run or turn'],
    ['time', RUN_TIME, 'When that began'],
    ['agent', 'String', 'Its agent'],
    ['level', 'String', 'run or turn'],
    ['own', 'Bool', "False for a run's row that repeats its worst turn's score: leave those out to judge agents"],
    ['distance', 'Nullable(Float64)', "1 − cosine of the goal's and the answer's embeddings; NULL with no answer"],
    ['score', 'Nullable(Float64)', "Spanwake's verdict, from 0 to 1; NULL in a runtime's own rows"],
    ['threshold', 'Nullable(Float64)', "The limit on `score`, or in a runtime's own rows on `distance`"],
    ['drifted', 'Bool', 'It is above the threshold'],
    ['source', 'String', '`spanwake`, or the runtime that scored it'],
    ['evidence_span_id', 'String', 'The step where it left its goal'],
    ['evidence', 'String', 'The passage that it followed, else what it did or said; expires with the text'],
    ['embedding_model', 'String', 'The model behind the score'],
    ['scorer_version', 'UInt32', 'The version of the scorer'],
  ],
  from: `(
  SELECT ${RUN},
    x.level AS level, toBool(x.level = 'turn' OR countEqual(d.scored.score, x.score) = 1) AS own,
    x.distance AS distance, toNullable(x.score) AS score, toNullable(x.threshold) AS threshold,
    x.drifted AS drifted, 'spanwake' AS source, x.evidence_span_id AS evidence_span_id,
    ${runText('own_evidence')} AS evidence, d.embedding_model AS embedding_model,
    d.scorer_version AS scorer_version
  FROM run_rows AS t FINAL
  JOIN run_drift AS d FINAL ON ${SAME_ANALYSIS}
  ARRAY JOIN d.scored AS x, arrayResize(d.evidence, length(d.scored.span_id)) AS own_evidence
  WHERE ${LIVE_RUN}
  UNION ALL
  SELECT ${RUN},
    'turn', true, x.distance, NULL, x.threshold, x.drifted, x.source, '', '', '', 0
  FROM run_rows AS t FINAL
  ARRAY JOIN t.reported AS x
  WHERE ${LIVE_RUN}
) AS t`,
};
