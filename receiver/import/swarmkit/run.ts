import type { NativeFields } from '../../../model/native-attributes.js';
import { traceIdOfRun } from '../../../model/record.js';
import type { Outcome } from '../../../model/vocabulary.js';
import { latest, spanIdOf, type ImportedSpan, type ImportedTrace } from '../span.js';
import { auditEvent, auditFacts } from './audit.js';
import type { Definitions } from './definitions.js';
import type { RunRecords } from './rows.js';
import { toolSpans } from './tools.js';
import { turnSpans } from './turn-spans.js';
import { Turns } from './turns.js';

const OUTCOMES = new Map<string | undefined, Outcome>([
  ['pending', 'running'],
  ['queued', 'running'],
  ['running', 'running'],
  ['completed', 'completed'],
  ['failed', 'error'],
  ['deferred', 'waiting'],
  ['stopped', 'cancelled'],
  ['interrupted', 'cancelled'],
]);

/** One run as a trace. Records that give no time make none. */
export function runTrace(run: RunRecords, definitions: Definitions): ImportedTrace | undefined {
  const { runId, job, trace, audit, prompts } = run;
  const startMs = job?.created_at ?? trace?.start_time ?? (audit[0] ?? prompts[0])?.timestamp;
  if (startMs === undefined) return undefined;
  const runName = job?.topology ?? trace?.topology ?? audit.find((event) => event.topology_id)?.topology_id;
  const topology = definitions.topologies.get(runName ?? '');
  const rootId = spanIdOf('run', runId);
  const turns = new Turns(run, topology?.agents ?? []);
  const steps = [...turnSpans(turns, run, rootId), ...toolSpans(turns, rootId)];

  const outcome = OUTCOMES.get(job?.status) ?? 'unknown';
  const lastMs = latest([startMs, audit.at(-1)?.timestamp, ...steps.map((step) => step.endMs)]);
  // A job keeps the error of an earlier attempt, such as "awaiting review", after it completes.
  const reason = outcome === 'completed' || outcome === 'running' ? undefined : job?.error;
  const [conversation, turnId] = job?.source === 'chat' ? runId.split(':') : [];
  const root: ImportedSpan = {
    spanId: rootId,
    name: 'topology.run',
    startMs,
    // A run that has ended outlasts any copy that was sent while it ran.
    endMs: latest([lastMs + (outcome === 'running' ? 0 : 1), job?.completed_at, trace?.end_time]),
    error: outcome === 'error' ? (reason ?? 'failed') : undefined,
    fields: {
      kind: 'run',
      source: 'swarmkit',
      runId,
      runName,
      // The file's version is the run's only if the file has not been saved since.
      version: job?.version ?? (topology && topology.savedMs <= startMs ? topology.version : undefined),
      origin: job?.source,
      outcome,
      outcomeReason: reason ?? (outcome === 'cancelled' ? job?.status : undefined),
      sessionId: conversation,
      turnId,
      correlationId: job?.correlation_id,
      goal: job?.input,
      answer: job?.output,
      declaredAgents: topology?.agents,
      ...totals(run, steps),
      ...auditFacts(turns.loose.events),
    },
    attributes: {
      'swarmkit.workspace.id': definitions.id,
      'swarmkit.job.status': job?.status,
      'swarmkit.job.parent_id': job?.parent_job_id,
      'swarmkit.job.cost_usd': job?.usage_cost_usd || undefined,
      'swarmkit.compression.bytes_in': trace?.compression_bytes_in || undefined,
      'swarmkit.compression.bytes_out': trace?.compression_bytes_out || undefined,
      ...Object.fromEntries(Object.entries(job?.labels ?? {}).map(([key, value]) => [`swarmkit.label.${key}`, value])),
    },
    events: turns.loose.events.map(auditEvent),
  };
  return { traceId: traceIdOfRun(runId), service: serviceOf(run, definitions), spans: [root, ...steps] };
}

/**
 * The trace file holds all that the wire spans do, so with it they are left out. Without it, the job's figures do for
 * usage: but those are 0 until a job completes.
 */
function totals({ trace, job }: RunRecords, steps: ImportedSpan[]): NativeFields {
  if (trace) {
    return {
      replaces: 'run,agent,tool',
      usageScope: 'total',
      inputTokens: trace.total_input_tokens,
      outputTokens: trace.total_output_tokens,
      costUsd: trace.total_cost_usd || undefined,
      callCount: trace.llm_calls + trace.agent_steps.length,
    };
  }
  const kinds = ['agent', 'tool'].filter((kind) => steps.some(({ fields }) => fields.kind === kind));
  if (!job?.usage_input_tokens || !kinds.includes('agent')) return { replaces: kinds.join() || undefined };
  return {
    replaces: ['run', ...kinds].join(),
    usageScope: 'total',
    inputTokens: job.usage_input_tokens,
    outputTokens: job.usage_output_tokens,
    costUsd: job.usage_cost_usd || undefined,
  };
}

/** The name that SwarmKit gives itself on the wire. */
function serviceOf({ job }: RunRecords, { id, name }: Definitions): string {
  if (job?.source !== 'serve' || !id) return 'swarmkit';
  return name ? `${name} (${id})` : id;
}
