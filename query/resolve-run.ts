import type { RunRef } from '../model/api/runs.js';
import { Refusal } from '../model/errors.js';
import type { Step } from '../model/step.js';
import { HOUR_MS } from '../model/time.js';
import { textSet } from '../storage/database.js';
import { readSteps } from '../storage/record-store.js';
import { unexpired } from '../storage/rows/expiry.js';
import { findTraceGroups, type TraceGroup } from '../storage/trace-groups.js';
import { Conditions } from './conditions.js';
import { loadRun, type LoadedRun, type TextWanted } from './load-run.js';
import type { Reader } from './reader.js';

/** A run id with its traces, or a trace id with the run ids that it holds. */
interface Match {
  tenant: string;
  isRun: boolean;
  id: string;
  others: string[];
}

const MOST_MATCHES = 8;

/** Finds the run that a run id, a trace id or a unique prefix of either names, among the caller's tenants. */
export async function resolveRun(reader: Reader, given: string, tenant?: string): Promise<RunRef> {
  let matches = await findMatches(reader, given, tenant, 'equals');
  if (matches.length === 0 && given !== '') matches = await findMatches(reader, given, tenant, 'startsWith');
  const found = (await Promise.all(matches.map((match) => runsOf(reader, match)))).flat();
  const runs = [...new Map(found.map((run) => [`${run.tenant}\0${run.runId}`, run])).values()];
  // A run may be named by a trace that holds other runs too.
  const named = runs.filter(({ runId }) => runId === given);
  const choices = named.length > 0 ? named : runs;
  if (choices.length === 0) throw noSuchRun(given);
  if (choices.length === 1 && matches.length < MOST_MATCHES) return choices[0];

  const tenants = new Set(choices.map((run) => run.runId)).size < choices.length;
  const list = choices.slice(0, MOST_MATCHES).map((run) => `  ${run.runId}${tenants ? ` (tenant ${run.tenant})` : ''}`);
  const advice = named.length > 1 ? 'Name the tenant too' : 'Give more of the run id';
  throw new Refusal(
    'bad-request',
    `"${given}" is ambiguous. ${advice}. ${matches.length < MOST_MATCHES ? 'These runs match' : 'Among the runs that match'}:\n${list.join('\n')}`,
  );
}

/** Resolves a run and loads it. */
export async function openRun(reader: Reader, given: string, tenant?: string, text?: TextWanted): Promise<LoadedRun> {
  const found = await resolveRun(reader, given, tenant);
  const loaded = await loadRun(reader, found.tenant, found.runId, text);
  if (!loaded) throw noSuchRun(given);
  return loaded;
}

export function noSuchRun(given: string): Refusal {
  return new Refusal('not-found', `No run or trace id starts with "${given}". \`spanwake status\` lists the runs.`);
}

/** Both tests read a range of the links table's key, so the time does not depend on how much is stored. */
function findMatches(
  reader: Reader,
  given: string,
  tenant: string | undefined,
  test: 'equals' | 'startsWith',
): Promise<Match[]> {
  const where = new Conditions(reader, tenant);
  where.add(`(is_run = true AND ${test}(id, ${where.param(given)}))
    OR (is_run = false AND ${test}(id, ${where.param(given.toLowerCase())}))`);
  return reader.database.rows<Match>(
    `SELECT tenant, is_run AS isRun, id, groupUniqArrayIf(1000)(linked, linked != '') AS others
    FROM links
    WHERE ${where.sql} AND active = 1 AND ${unexpired()}
    GROUP BY tenant, is_run, id
    ORDER BY is_run DESC, id, tenant
    LIMIT ${MOST_MATCHES}`,
    where.params,
  );
}

/** An id that links name is not always a run's: one that is nested in another run is a part of that run. */
async function runsOf(reader: Reader, { tenant, isRun, id, others }: Match): Promise<RunRef[]> {
  if (!isRun && others.length <= 1) return [{ tenant, runId: others[0] ?? id }];
  const groups = await findTraceGroups(reader.database, tenant, isRun ? { runIds: [id] } : { traceIds: [id] });
  const hours = groups.flatMap((group) => group.hoursMs).sort((a, b) => a - b);
  if (hours.length === 0) return [];
  const where = new Conditions(reader, tenant);
  where.add(
    `start_time BETWEEN ${where.time(hours[0] - HOUR_MS)} AND ${where.time(hours[hours.length - 1] + HOUR_MS)}`,
  );
  where.add(`run_id IN ${textSet(isRun ? [id] : [id, ...others])}`);
  const runs = await reader.database.rows<RunRef>(
    `SELECT tenant, run_id AS runId FROM run_totals WHERE ${where.sql} ORDER BY start_time, run_id`,
    where.params,
  );
  return runs.length > 0 ? runs : runsWith(reader, tenant, groups, (step) => step.runId === id || step.traceId === id);
}

/** The slow way: for a span, for a nested id, and for a run that is not analysed yet. */
async function runsWith(
  reader: Reader,
  tenant: string,
  groups: TraceGroup[],
  test: (step: Step) => boolean,
): Promise<RunRef[]> {
  const steps = await readSteps(reader.database, tenant, groups);
  const { runs } = reader.analyser.assemble([...steps.values()]);
  return runs
    .filter((tree) => tree.steps.some((step) => test(step) || step.merged?.some(test)))
    .map(({ runId }) => ({ tenant, runId }));
}

/** The run that holds a span. Span ids have no index, so this reads one column of every record. */
export async function runOfSpan(reader: Reader, given: string, tenant?: string): Promise<RunRef> {
  const prefix = given.toLowerCase();
  const where = new Conditions(reader, tenant);
  where.add(`startsWith(span_id, ${where.param(prefix)})`).add(unexpired());
  const traces = await reader.database.rows<{ tenant: string; traceId: string }>(
    `SELECT DISTINCT tenant, trace_id AS traceId FROM records WHERE ${where.sql} AND notEmpty(trace_id) LIMIT 2`,
    where.params,
  );
  if (traces.length > 1)
    throw new Refusal('bad-request', `"${given}" is ambiguous: several traces have such a span. Name the run too.`);
  for (const { tenant: owner, traceId } of traces) {
    const groups = await findTraceGroups(reader.database, owner, { traceIds: [traceId] });
    const [run] =
      groups.length > 0 ? await runsWith(reader, owner, groups, (step) => step.spanId.startsWith(prefix)) : [];
    if (run) return run;
  }
  throw new Refusal('not-found', `No run has a span "${given}".`);
}
