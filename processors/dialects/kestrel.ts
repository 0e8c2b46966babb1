import { findAttribute, textAttribute } from '../../model/attributes.js';
import type { TraceRecord } from '../../model/record.js';
import { verdictOf } from '../../model/verdict.js';
import type { Outcome } from '../../model/vocabulary.js';
import type { Dialect } from './dialect.js';
import { readRunnerEvents } from './kestrel-events.js';

const keys = (...names: string[]): string[] => names.map((name) => `kestrel.${name}`);
const OUTCOMES = new Map<string | undefined, Outcome>([
  ['ok', 'completed'],
  ['error', 'error'],
  ['cancelled', 'cancelled'],
]);
const MEMORY_READ = /read|get|search|query|retriev|recall|load|list|fetch|look/i;

export const kestrel: Dialect = {
  name: 'kestrel',
  // Another product of this name also writes `kestrel.` keys, but not this one.
  prefixes: ['kestrel.profile_id'],
  scope: /^@kestrel-agents\//,
  own: {
    facts: {
      runId: keys('run_id'),
      agent: keys('agent_id'),
      origin: keys('actor_type'),
      sessionId: keys('session_id'),
      tenantId: keys('tenant_id'),
      actorId: keys('actor_id'),
      threadId: keys('thread_id'),
      // Kestrel has no keys for these four. An application can pass them as metadata.
      requestId: keys('request_id'),
      correlationId: keys('correlation_id'),
      turnId: keys('turn_id'),
      operationId: keys('operation_id'),
      provider: keys('provider_id'),
      model: keys('model_id'),
      inputTokens: keys('input_tokens'),
      outputTokens: keys('output_tokens'),
      attempt: keys('retry_attempt'),
      tool: keys('tool_id'),
      outcomeReason: keys('termination_reason'),
    },
  },
  refine(record) {
    const { facts, attributes } = record;
    const operation = textAttribute(attributes, 'kestrel.operation');
    if (operation === 'subscription') {
      // It only watches, and repeats the events of runs that have spans of their own.
      facts.runId = undefined;
    } else if (operation !== undefined) {
      facts.kind = 'run';
      facts.runName ??= facts.agent;
      const paused = readRunnerEvents(record);
      const outcome = OUTCOMES.get(textAttribute(attributes, 'kestrel.outcome'));
      facts.outcome ??= paused && outcome === 'completed' ? 'waiting' : outcome;
    } else {
      refineManualSpan(record);
    }
  },
};

/** Kestrel's own kind is not exported, but each kind has a key that it requires. */
function refineManualSpan({ facts, attributes, durationNs }: TraceRecord): void {
  const text = (name: string): string | undefined => textAttribute(attributes, `kestrel.${name}`);
  const has = (name: string): boolean => findAttribute(attributes, `kestrel.${name}`) !== undefined;
  if (facts.model !== undefined) {
    facts.kind = 'model';
  } else if (facts.tool !== undefined) {
    facts.kind = 'tool';
  } else if (has('approval_id')) {
    facts.kind = 'approval';
    const [policy, decidedBy] = [text('policy'), text('decided_by')];
    facts.decisions ??= [{ kind: 'approval', verdict: verdictOf(text('result')), policy, decidedBy }];
  } else if (has('evaluator_id')) {
    const [name, label] = [text('evaluator_id') ?? '', text('result')];
    facts.kind = 'evaluation';
    facts.evaluations ??= [{ name, label }];
    facts.decisions ??= [{ kind: 'gate', verdict: verdictOf(label), policy: name }];
  } else if (has('memory_operation')) {
    facts.kind = 'memory';
    facts.memoryOperation ??= MEMORY_READ.test(text('memory_operation') ?? '') ? 'read' : 'write';
  } else if (has('delegation_id')) {
    facts.kind = 'agent';
  } else if (has('wait_kind')) {
    facts.incidents ??= [{ type: 'wait', rule: text('wait_kind'), waitMs: Number(durationNs) / 1e6 }];
  }
}
