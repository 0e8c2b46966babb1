import type { Page, Paging } from '../../model/api/filters.js';
import type { RawRecord, StepDetail } from '../../model/api/run-detail.js';
import { attributeValues } from '../../model/attributes.js';
import type { Content } from '../../model/content.js';
import { Refusal } from '../../model/errors.js';
import { FACT_NAMES, hasUsage, type Facts } from '../../model/facts.js';
import { toMs, type TraceRecord } from '../../model/record.js';
import { byStart, type RunTree, type Step } from '../../model/step.js';
import { hasFailed, nearest } from '../../model/step-tree.js';
import { groupBy } from '../../model/group-by.js';
import type { LoadedRun } from '../load-run.js';
import type { Reader } from '../reader.js';
import { openRun } from '../resolve-run.js';
import { pageOf, parseCursor } from '../rows.js';
import { usageByStep } from './usage-shares.js';

const SIGNS_OF_TEXT = ['inputLength', 'outputLength', 'toolsHash'] as const;

/** One step of a run, by its span id or a unique prefix of it. */
export async function readStep(reader: Reader, run: string, spanId: string, tenant?: string): Promise<StepDetail> {
  const loaded = await openRun(reader, run, tenant, (tree) => [findStep(tree, spanId)]);
  const step = findStep(loaded.run.tree, spanId);
  return { ...stepDetails(loaded, [step])[0], costByKind: reader.analyser.costByKind(step) };
}

/** A run's model calls in the order of time, with what each saw and said. */
export async function listPrompts(
  reader: Reader,
  run: string,
  { tenant, agent }: { tenant?: string; agent?: string },
  { limit, cursor }: Paging,
): Promise<Page<StepDetail>> {
  const from = cursor === undefined ? 0 : Math.max(0, parseCursor(cursor, 1)[0] | 0);
  const choose = (tree: RunTree): Step[] => promptSteps(tree, agent).slice(from, from + limit + 1);
  const loaded = await openRun(reader, run, tenant, choose);
  return pageOf(stepDetails(loaded, choose(loaded.run.tree)), limit, () => [from + limit]);
}

/** Some runtimes make no span for a model call, and put its text or usage on the agent's. */
function promptSteps({ steps }: RunTree, agent?: string): Step[] {
  const own = steps.filter((step) => agent === undefined || step.agent === agent);
  const tests = [(step: Step) => step.kind === 'model', (step: Step) => step.kind === 'agent', hasUsage];
  const echoes = echoesIn(steps);
  return own
    .filter(tests.find((test) => own.some(test)) ?? hasUsage)
    .filter((step) => !echoes.has(step))
    .sort(byStart);
}

/** A framework's span and the provider's inside it tell of one call. These are the ones that add no text to it. */
function echoesIn(steps: Step[]): Set<Step> {
  const work = nearest(steps, ({ kind }) => kind !== 'other');
  const addsTo = (step: Step, other: Step): boolean => SIGNS_OF_TEXT.some((sign) => step[sign] && !other[sign]);
  const echoes = new Set<Step>();
  for (const inner of steps) {
    const outer = inner.parent && work[inner.parent.index];
    if (inner.kind !== 'model' || outer?.kind !== 'model') continue;
    if (!addsTo(outer, inner)) echoes.add(outer);
    else if (!addsTo(inner, outer) && !hasFailed(inner)) echoes.add(inner);
  }
  return echoes;
}

function findStep({ steps, runId }: RunTree, given: string): Step {
  const prefix = given.toLowerCase();
  const isNamed = ({ spanId }: Step): boolean => spanId.startsWith(prefix);
  const found = steps.filter((step) => isNamed(step) || step.merged?.some(isNamed));
  if (found.length === 0) throw new Refusal('not-found', `The run ${runId} has no span "${given}".`);
  if (found.every((step) => step.spanId === found[0].spanId)) return found[0];
  const some = found.slice(0, 8).map((step) => `  ${step.spanId}  ${step.name}`);
  throw new Refusal('bad-request', `"${given}" is ambiguous. Give more of the span id:\n${some.join('\n')}`);
}

/** The run must have been loaded with these steps' text. */
function stepDetails({ tenant, run, recordsOf, contentOf }: LoadedRun, steps: Step[]): StepDetail[] {
  const usageOf = usageByStep(run);
  const decisionsOf = groupBy(run.decisions, ({ step }) => step);
  return steps.map((step) => ({
    tenant,
    runId: run.runId,
    step: step.index,
    traceId: step.traceId,
    spanId: step.spanId,
    parentSpanId: step.parent?.spanId,
    name: step.name,
    startMs: step.startMs,
    durationMs: step.durationMs,
    status: step.status,
    statusMessage: step.statusMessage || undefined,
    facts: Object.fromEntries(FACT_NAMES.map((name) => [name, step[name]])) as unknown as Facts,
    usage: usageOf.get(step),
    decisions: (decisionsOf.get(step) ?? []).map((decision) => ({ ...decision, step: undefined })),
    content: plainContent(contentOf(step)),
    records: recordsOf(step).map(rawRecord),
  }));
}

/** A `Content` reads its parts through getters, which JSON does not see. */
function plainContent(content: Content): Content {
  const { goal, answer, system, template, tools, inputMessages, outputMessages } = content;
  const { result, documents, matched, rewritten } = content;
  return {
    ...{ goal, answer, system, template, tools, inputMessages, outputMessages },
    ...{ arguments: content.arguments, result, documents, matched, rewritten },
  };
}

function rawRecord(record: TraceRecord): RawRecord {
  const { signal, traceId, spanId, name, emitter, events, links = [] } = record;
  return {
    signal,
    traceId,
    spanId,
    name,
    timeMs: toMs(record.startNs),
    scope: [emitter.scopeName, emitter.scopeVersion].filter(Boolean).join(' '),
    resource: attributeValues(emitter.resource),
    attributes: attributeValues(record.attributes),
    body: record.body?.value(),
    events: events.map((event) => ({
      name: event.name,
      timeMs: toMs(event.timeNs),
      attributes: attributeValues(event.attributes),
    })),
    links: links.map((link) => ({
      traceId: link.traceId,
      spanId: link.spanId,
      attributes: attributeValues(link.attributes),
    })),
  };
}
