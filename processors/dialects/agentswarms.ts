import { textAttribute } from '../../model/attributes.js';
import type { TraceRecord } from '../../model/record.js';
import type { Kind } from '../../model/vocabulary.js';
import type { Dialect } from './dialect.js';

const NODE_KINDS = new Map<string | undefined, Kind>([
  ...['agent', 'a2a_remote', 'subswarm'].map((node) => [node, 'agent'] as const),
  ...['tool', 'http', 'function'].map((node) => [node, 'tool'] as const),
  ['retrieve', 'retrieval'],
  ['approval', 'approval'],
  ['evaluate', 'evaluation'],
]);

const BLOCKED = 'Guardrail: ';
const REFUSED = /^(?:Approval rejected|Rejected at human-approval step|Stopped at human-approval step)/;
/** What a server adds to a swarm's name. */
const TRIGGER = / \(([\w -]+)\)$/;
/** Work that the platform does by itself, under a label in place of an agent's name. */
const BACKGROUND = /^(?:Memory|KB|Embed): /;

export const agentSwarms: Dialect = {
  name: 'agentswarms',
  prefixes: ['agentswarms.'],
  facts: {
    runName: ['agentswarms.swarm_name'],
    agent: ['agentswarms.agent_name'],
    costUsd: ['agentswarms.cost_usd', 'agentswarms.total_cost_usd'],
  },
  refine(record) {
    // A cost of 0 means that it has no price.
    if (record.facts.costUsd === 0) record.facts.costUsd = undefined;
    const shape = textAttribute(record.attributes, 'agentswarms.source');
    if (shape === 'llm_call') return refineCall(record);
    // A run totals its steps, and each step's model calls come again in traces of their own, with no run id.
    record.facts.usageScope ??= 'mirror';
    if (shape === 'swarm_run') refineRun(record);
    else refineStep(record);
  },
};

function refineRun({ facts, status }: TraceRecord): void {
  facts.kind = 'run';
  if (status === 'unset') facts.outcome ??= 'unknown';
  const trigger = TRIGGER.exec(facts.runName ?? '');
  if (!trigger) return;
  facts.runName = facts.runName?.slice(0, trigger.index);
  facts.origin ??= trigger[1];
}

function refineStep({ facts, attributes, name, status, statusMessage }: TraceRecord): void {
  const label = textAttribute(attributes, 'agentswarms.node_label') ?? name;
  const kind = NODE_KINDS.get(textAttribute(attributes, 'agentswarms.node_kind')) ?? 'other';
  if (kind === 'approval') {
    // With no status it is waiting, or was skipped. The span ends when the run parks, so its length is not the wait.
    const verdict = REFUSED.test(statusMessage) ? 'deny' : status === 'ok' ? 'allow' : 'unknown';
    facts.kind = kind;
    facts.decisions ??= [{ kind, verdict, policy: label, reason: statusMessage || undefined, untimed: true }];
    return;
  }
  // A skipped step gets a span too.
  facts.kind = status === 'unset' && !facts.inputTokens ? 'other' : kind;
  if (facts.kind === 'agent') facts.agent ??= label;
  else if (facts.kind === 'tool') facts.tool ??= label;
  else if (facts.kind === 'evaluation') facts.evaluations ??= [{ name: label }];
}

function refineCall({ facts, statusMessage, parentSpanId }: TraceRecord): void {
  if (statusMessage.startsWith(BLOCKED)) {
    // Its usage is an estimate for a call that was never made.
    facts.kind = 'guardrail';
    facts.usageScope ??= 'ignored';
    facts.decisions ??= [
      { kind: 'guardrail', verdict: 'deny', policy: 'input', reason: statusMessage.slice(BLOCKED.length) },
    ];
    return;
  }
  // A turn and its tool rounds each report their own call.
  facts.usageScope ??= 'own';
  const label = facts.agent ?? '';
  if (BACKGROUND.test(label)) {
    facts.origin ??= 'background';
    if (label.endsWith('Embedding') || facts.model?.includes('embed')) facts.kind = 'embedding';
    if (label === 'Memory: Extract') facts.memoryOperation ??= 'write';
  } else if (parentSpanId && label.startsWith('Chat: ')) {
    facts.agent = undefined;
  }
}
