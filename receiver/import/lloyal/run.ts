import { traceIdOfRun } from '../../../model/record.js';
import { latest, spanIdOf, type ImportedSpan, type ImportedTrace } from '../span.js';
import { Agents, type Agent } from './agents.js';
import { Calls } from './calls.js';
import { isAnswer, isExchange, type LloyalEvent } from './event.js';
import { Tree } from './tree.js';

export interface RunEvents {
  events: LloyalEvent[];
  /** Ticks are too many to keep. They are counted, by their pool. */
  ticks: Map<number | undefined, number>;
}

const ABOUT_AN_AGENT = /^(agent:|tool:|pool:(agent|recovery|settleFailed))/;
const PAIRED = /^(bm25|rerank|generate|diverge):(start|end)$/;

export function runTrace(
  { events, ticks }: RunEvents,
  session: string,
  epochMs: number,
  growing: boolean,
): ImportedTrace {
  const builder = new RunBuilder(events[0]);
  for (const event of events) builder.read(event);
  const { tree, agents } = builder;
  for (const [pool, count] of ticks) {
    const span = tree.opened.get(pool) ?? tree.root;
    span.attributes = { ...span.attributes, 'lloyal.ticks': count };
  }
  tree.stretch();

  const runId = `lloyal-${spanIdOf(session, events[0].traceId, events[0].ts)}`;
  const answered = events.find(isAnswer);
  const { root } = tree;
  Object.assign(root.fields, {
    source: 'lloyal',
    runId,
    runName: 'lloyal',
    sessionId: session,
    outcome: answered ? 'completed' : growing ? 'running' : 'unknown',
    outcomeReason: answered || growing ? undefined : 'The trace ends with no answer committed.',
  });
  const lastResult = events
    .findLast(({ type }) => type === 'pool:close')
    ?.agents?.findLast(({ result }) => result)?.result;
  const firstTask = agents.all[0]?.span.fields.goal as string | undefined;
  const asked = events.findLast((event) => isExchange(event) && event.speaker === 'user')?.content;
  const { goal = asked, answer } = answered ? exchangeOf(answered, firstTask, lastResult) : {};
  Object.assign(root.fields, { goal: goal ?? firstTask, answer: answer ?? (growing ? undefined : lastResult) });
  if (!goal || !answer) root.attributes = { ...root.attributes, 'lloyal.exchange_inferred': true };
  root.endMs = answered?.ts ?? latest(events.map(({ ts }) => ts));

  for (const span of tree.spans) {
    span.startMs += epochMs;
    span.endMs += epochMs;
    for (const timed of [...(span.events ?? []), ...(span.fields.incidents ?? [])]) timed.timeMs! += epochMs;
  }
  return { traceId: traceIdOfRun(runId), service: 'lloyal', spans: tree.spans };
}

/** Version 5 joins query and answer with a blank line. Either may hold one too, so the agents' own texts go first. */
function exchangeOf(event: LloyalEvent, task?: string, result?: string): { goal?: string; answer?: string } {
  const { speaker, query, response, content = '' } = event;
  if (speaker === 'assistant') return { answer: response ?? event.content };
  if (query || response) return { goal: query, answer: response };
  let cut = content.indexOf('\n\n');
  if (task && content.startsWith(`${task}\n\n`)) cut = task.length;
  else if (result && content.endsWith(`\n\n${result}`)) cut = content.length - result.length - 2;
  return cut < 0 ? {} : { goal: content.slice(0, cut), answer: content.slice(cut + 2) };
}

class RunBuilder {
  readonly tree: Tree;
  readonly agents: Agents;
  private readonly calls: Calls;

  constructor(first: LloyalEvent) {
    this.tree = new Tree(first);
    this.agents = new Agents(this.tree);
    this.calls = new Calls(this.tree);
  }

  read(event: LloyalEvent): void {
    const { type, role, agentId, branchHandle } = event;
    if (type === 'branch:create' && role === 'agentFork' && branchHandle !== undefined) {
      this.readAgentEvent(this.agents.of(event, branchHandle, true), event);
    } else if (agentId !== undefined && ABOUT_AN_AGENT.test(type)) {
      this.readAgentEvent(this.agents.of(event, agentId, type === 'agent:spawn' || type === 'agent:turn'), event);
    } else if (type === 'prompt:format' && role === 'agentSuffix') this.agents.prompt(event);
    else this.readOther(event);
  }

  private readAgentEvent(agent: Agent, event: LloyalEvent): void {
    if (event.type === 'agent:turn') this.agents.turn(agent, event);
    else if (event.type === 'tool:dispatch') this.calls.dispatch(agent, event);
    else if (/^tool:(result|error|retry)$/.test(event.type)) this.calls.settle(agent, event);
    else this.agents.log(agent, event);
    agent.lastTs = agent.span.endMs = Math.max(agent.span.endMs, event.ts);
  }

  private readOther(event: LloyalEvent): void {
    const { tree, agents, calls } = this;
    const { type, name = 'scope' } = event;
    const parent = this.parentOf(event);
    const edge = PAIRED.exec(type)?.[2];
    if (edge === 'start') calls.start(parent, event);
    else if (edge === 'end') calls.end(parent, event);
    else if (type === 'scope:open') tree.opened.set(event.traceId, tree.add(event, parent, name, {}, 'name'));
    else if (type === 'scope:close' && tree.enclosing(event)) tree.extend(parent, event, 'name');
    else if (type === 'spine:extend') {
      const input = [event.userContent, event.assistantContent].join('\n\n');
      tree.add(
        event,
        parent,
        type,
        { kind: 'memory', memoryOperation: 'write', input },
        'userContent',
        'assistantContent',
      );
    } else if (type === 'pool:resume') tree.log(parent, event, { type: 'wait', rule: 'pause', waitMs: event.pausedMs });
    else if (type === 'pool:spawnRefused') tree.log(parent, event, { type: 'refusal', rule: event.reason });
    else tree.log(parent, event);

    if (type === 'prompt:format' && event.role === 'spine') agents.spine = event;
    if (type === 'pool:close') agents.close(event);
    if (type === 'entailment:delegate:echo') {
      const verdict = event.rejected ? 'deny' : 'allow';
      agents.decide(parent, event, { kind: 'guardrail', policy: 'delegate_echo', verdict, tool: event.tool });
    }
  }

  /** Version 5 gives a delegation's scope no parent, but its name says which tool opened it. */
  private parentOf(event: LloyalEvent): ImportedSpan {
    const branch = event.type.startsWith('branch:') ? this.agents.known(event.branchHandle) : undefined;
    const tool = event.tool ?? /^delegate:(.+)/.exec(event.name ?? '')?.[1];
    return (
      branch?.span ??
      this.tree.enclosing(event) ??
      this.calls.runningCall(tool) ??
      this.agents.known(event.agentId)?.span ??
      this.tree.root
    );
  }
}
