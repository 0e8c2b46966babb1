import { findAttribute, flagAttribute, numberAttribute, textAttribute } from '../../model/attributes.js';
import { toMs, type SpanEvent, type TraceRecord } from '../../model/record.js';
import { skillFailure } from '../../model/swarmkit.js';
import { verdictOf } from '../../model/verdict.js';
import type { Dialect } from './dialect.js';

const OPEN_BRACKET = 0x5b;

export const swarmkit: Dialect = {
  name: 'swarmkit',
  prefixes: ['swarmkit.'],
  names: /^(?:intent\.drift|governance\.decision)$/,
  facts: {
    runId: ['swarmkit.run.id'],
    runName: ['swarmkit.topology.id'],
    version: ['swarmkit.topology.version'],
    agent: ['swarmkit.agent.id'],
    model: ['swarmkit.model.id'],
    provider: ['swarmkit.model.provider'],
    inputTokens: ['swarmkit.model.tokens_in'],
    outputTokens: ['swarmkit.model.tokens_out'],
    costUsd: ['swarmkit.model.cost_usd'],
    callCount: ['swarmkit.run.llm_calls'],
    tool: ['swarmkit.tool.name'],
  },
  content: { input: ['swarmkit.tool.arguments'], output: ['swarmkit.tool.result'] },
  refine(record) {
    const { facts, name } = record;
    // SwarmKit writes 0 for a cost that it does not know.
    if (facts.costUsd === 0) facts.costUsd = undefined;
    if (name === 'topology.run') {
      facts.kind = 'run';
      // A step reports only its first model call. The root has the totals, and looks the same when the run fails.
      facts.usageScope ??= 'total';
      facts.outcome ??= 'unknown';
    } else if (name.startsWith('agent.step.')) {
      facts.kind = 'agent';
      facts.usageScope ??= 'own';
    } else if (name.startsWith('tool.call.')) {
      facts.kind = 'tool';
      noteFailure(record);
    }
    for (const event of record.events) noteEvent(record, event);
  },
};

function noteFailure(record: TraceRecord): void {
  const { facts, attributes } = record;
  const result = findAttribute(attributes, 'swarmkit.tool.result');
  if (!result || result.source.buffer[result.start] !== OPEN_BRACKET) return;
  const failure = skillFailure(result.text());
  if (failure?.denied)
    facts.decisions ??= [{ kind: 'policy', verdict: 'deny', policy: facts.tool, reason: failure.reason }];
  else if (failure) record.status = 'error';
}

/** These two reach the wire only when the host application has a span of its own open. */
function noteEvent({ facts }: TraceRecord, { name, attributes, timeNs }: SpanEvent): void {
  if (name === 'governance.decision') {
    (facts.decisions ??= []).push({
      kind: 'policy',
      verdict: verdictOf(textAttribute(attributes, 'swarmkit.governance.decision')),
      policy: textAttribute(attributes, 'swarmkit.governance.policy'),
      scope: textAttribute(attributes, 'swarmkit.governance.scope'),
      timeMs: toMs(timeNs),
    });
  }
  const distance = name === 'intent.drift' ? numberAttribute(attributes, 'swarmkit.drift.score') : undefined;
  if (distance !== undefined) {
    (facts.reportedDrift ??= []).push({
      source: 'swarmkit',
      distance,
      threshold: numberAttribute(attributes, 'swarmkit.drift.threshold'),
      drifted: flagAttribute(attributes, 'swarmkit.drift.exceeded'),
    });
  }
}
