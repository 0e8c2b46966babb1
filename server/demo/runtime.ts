// What a runtime does around its agents: checks, approvals, retrieval and memory.
import type { RetrievedDocument } from '../../model/content.js';
import type { Decision } from '../../model/facts.js';
import type { NativeFields } from '../../model/native-attributes.js';
import type { Stage } from './stage.js';

const RETRIEVAL_THRESHOLD = 0.5;

export function decide(stage: Stage, decision: Decision, usualMs: number, fields: NativeFields = {}): void {
  const kind = decision.kind === 'approval' ? 'approval' : 'guardrail';
  stage.step(`${decision.kind} ${decision.policy}`, { kind, decisions: [decision], ...fields }, usualMs);
}

/** Allows, unless there is a reason not to. */
export function checkPolicy(stage: Stage, policy: string, scope: string, denial?: string): void {
  const verdict = denial ? 'deny' : 'allow';
  decide(stage, { kind: 'policy', verdict, policy, scope, reason: denial, decidedBy: 'policy engine' }, 6);
}

export function retrieve(stage: Stage, source: string, query: string, found: RetrievedDocument[]): void {
  const documents = found.map((each) => ({ ...each, admitted: (each.score ?? 0) >= RETRIEVAL_THRESHOLD }));
  const retrieval = {
    candidates: documents.length,
    admitted: documents.filter(({ admitted }) => admitted).length,
    topScore: documents[0].score,
    threshold: RETRIEVAL_THRESHOLD,
  };
  stage.step(`retrieval ${source}`, { retrieval }, 90, {
    'gen_ai.operation.name': 'retrieval',
    'gen_ai.data_source.id': source,
    'gen_ai.retrieval.query.text': query,
    'gen_ai.retrieval.documents': documents,
  });
}

export function remember(stage: Stage, store: string, record: string): void {
  stage.step(`upsert_memory ${store}`, { input: record }, 25, { 'gen_ai.operation.name': 'upsert_memory' });
}
