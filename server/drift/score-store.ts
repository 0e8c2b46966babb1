import { SCORER_VERSION } from '../../model/drift.js';
import { monthOf, timeText } from '../../model/time.js';
import { type Database, hexSet } from '../../storage/database.js';
import { inMonthGroups } from '../../storage/writer.js';
import type { JudgedPart, JudgedRun } from './judged-run.js';

/** Stores one row a run. A run without text gets one too, which takes it off the queue. */
export async function storeScores(database: Database, runs: JudgedRun[], model: string): Promise<void> {
  for (const group of inMonthGroups(runs, ({ run }) => monthOf(Number(run.startUs) / 1000))) {
    const rows = group.map((judged) => rowOf(judged, model));
    await database.insert('run_drift', rows);
  }
}

/** Of the spans that these runs breach at, those that an earlier score had already found drifted. */
export async function knownBreaches(database: Database, tenant: string, runs: JudgedRun[]): Promise<Set<string>> {
  const starts = runs.map(({ run }) => Math.floor(Number(run.startUs) / 1e6));
  // A late root can change a run's id and move its start, so the spans are looked for in the runs around it.
  const query = `
    SELECT DISTINCT scored.span_id AS spanId
    FROM run_drift
    ARRAY JOIN scored
    WHERE tenant = {tenant:String}
      AND start_time BETWEEN toDateTime({first:UInt32}) AND toDateTime({last:UInt32}) + INTERVAL 1 DAY
      AND scored.acted AND scored.span_id IN ${hexSet(runs.flatMap(({ breaches }) => breaches.map(({ spanId }) => spanId)))}`;
  const rows = await database.rows<{ spanId: string }>(query, {
    tenant,
    first: Math.min(...starts),
    last: Math.max(...starts),
  });
  return new Set(rows.map(({ spanId }) => spanId));
}

function rowOf({ run, parts, breaches }: JudgedRun, model: string): object {
  const [whole] = parts as (JudgedPart | undefined)[];
  return {
    tenant: run.tenant,
    start_time: timeText(Number(run.startUs)),
    run_id: run.runId,
    analysis: run.analysis,
    expires: run.expires,
    text_expires: run.textExpires,
    embedding_model: model,
    scorer_version: SCORER_VERSION,
    distance: whole?.distance ?? null,
    score: whole?.score ?? null,
    drifted: whole?.drifted ?? false,
    'scored.span_id': parts.map((part) => part.spanId),
    'scored.time': parts.map((part) => timeText(Math.round(part.timeMs * 1000))),
    'scored.agent': parts.map((part) => part.agent),
    'scored.level': parts.map((part) => part.level),
    'scored.distance': parts.map((part) => part.distance),
    'scored.score': parts.map((part) => part.score),
    'scored.threshold': parts.map((part) => part.threshold),
    'scored.drifted': parts.map((part) => part.drifted),
    'scored.acted': parts.map((part) => breaches.includes(part)),
    'scored.evidence_span_id': parts.map(({ evidence, spanId }) => (evidence ? (evidence.spanId ?? spanId) : '')),
    evidence: parts.map(({ evidence }) => evidence?.followed?.text ?? evidence?.text ?? ''),
  };
}
