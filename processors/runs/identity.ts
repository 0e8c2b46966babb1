// What a run is called, and whose it is.
import type { Facts } from '../../model/facts.js';
import type { Run } from '../../model/run.js';
import type { Step } from '../../model/step.js';

/** A span's name without the operation that the GenAI conventions put first. */
export function subjectOf({ name }: Step): string {
  return name.startsWith('invoke_') ? name.replace(/^invoke_(?:agent|workflow) (?=.)/, '') : name;
}

type Identity = Pick<Run, 'name' | 'version' | 'source' | 'origin' | 'sessionId' | 'userId' | 'ids' | 'imported'>;

/** Ids are often on one span only. The root's word counts first, then the lead's, then each step's in turn. */
export function identify(root: Step, lead: Step, steps: Step[]): Identity & Pick<Run, 'declaredAgents'> {
  const shared = sharedFacts([root, lead], steps);
  // A workflow that an agent starts does not name the run.
  const workflow = lead.kind === 'agent' ? (root.runName ?? lead.runName) : shared.runName;
  const ids: Run['ids'] = [];
  for (const [name, fact] of OTHER_IDS) if (shared[fact] !== undefined) ids.push([name, shared[fact]]);
  return {
    name: workflow ?? (lead.kind === 'run' ? subjectOf(lead) : (lead.agent ?? shared.agent ?? lead.name)),
    version: shared.version,
    source: lead.source ?? shared.source,
    origin: shared.origin,
    sessionId: shared.sessionId,
    userId: shared.userId,
    ids,
    imported: shared.imported === true,
    declaredAgents: shared.declaredAgents ?? [],
  };
}

const OTHER_IDS = (['tenant', 'actor', 'request', 'correlation', 'thread', 'turn', 'operation'] as const).map(
  (name) => [name, `${name}Id`] as const,
);

/** Spelled out, because a loop over the names is several times slower. */
function sharedFacts(first: Step[], steps: Step[]): Partial<Facts> {
  let runName, agent, version, source, origin, sessionId, userId, imported, declaredAgents;
  let tenantId, actorId, requestId, correlationId, threadId, turnId, operationId;
  for (const list of [first, steps]) {
    for (const step of list) {
      runName ??= step.runName;
      agent ??= step.agent;
      version ??= step.version;
      source ??= step.source;
      origin ??= step.origin;
      sessionId ??= step.sessionId;
      userId ??= step.userId;
      imported ??= step.imported;
      declaredAgents ??= step.declaredAgents;
      tenantId ??= step.tenantId;
      actorId ??= step.actorId;
      requestId ??= step.requestId;
      correlationId ??= step.correlationId;
      threadId ??= step.threadId;
      turnId ??= step.turnId;
      operationId ??= step.operationId;
    }
  }
  return {
    runName,
    agent,
    version,
    source,
    origin,
    sessionId,
    userId,
    imported,
    declaredAgents,
    tenantId,
    actorId,
    requestId,
    correlationId,
    threadId,
    turnId,
    operationId,
  };
}
