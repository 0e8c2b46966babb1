import type { Decision, Incident } from '../../../model/facts.js';
import { isObject } from '../../../model/json.js';
import type { ImportedSpan } from '../span.js';
import { unquoted } from '../values.js';
import type { LloyalEvent } from './event.js';
import type { Tree } from './tree.js';

export interface Agent {
  span: ImportedSpan;
  /** When it last did something, which is when its next turn is taken to start. */
  lastTs: number;
  /** What its next turn reads: its prompt, and later its tools' results. */
  unread: unknown[];
  prompt?: LloyalEvent;
  closed?: boolean;
  /** Its last call was refused, and the nudge that says so is still to come. */
  refused?: boolean;
}

const INCIDENTS = new Map<string, Incident['type']>([
  ['pool:agentNudge', 'nudge'],
  ['pool:agentDrop', 'drop'],
  ['pool:agentDefer', 'retry'],
  ['pool:agentHeal', 'retry'],
  ['pool:recoveryReturn', 'recovery'],
  ['pool:recoveryFailed', 'recovery_failed'],
  ['pool:settleFailed', 'recovery_failed'],
]);

/** A run's agents. lloyal knows them only by branch handle, so they are named by the order that they appear in. */
export class Agents {
  readonly all: Agent[] = [];
  /** The prompt that the agents forked from it share. */
  spine?: LloyalEvent;
  private readonly tree: Tree;
  private readonly byHandle = new Map<number | undefined, Agent>();
  /** Version 5 does not say whose a prompt is: the first without an agent goes to the first agent without one. */
  private readonly unclaimed: LloyalEvent[] = [];

  constructor(tree: Tree) {
    this.tree = tree;
  }

  known(handle: number | undefined): Agent | undefined {
    return this.byHandle.get(handle);
  }

  /** The agent with a handle, which is begun if it is new. A later pool may use the handle again. */
  of(event: LloyalEvent, handle: number, begins = false): Agent {
    const known = this.byHandle.get(handle);
    if (known && !(known.closed && begins)) return known;
    const agent = `agent-${this.all.length + 1}`;
    const { type, traceId, ts } = event;
    const span = this.tree.add(
      { type, traceId, ts, agentId: handle },
      this.tree.enclosing(event) ?? this.tree.root,
      agent,
      {
        kind: 'agent',
        agent,
      },
    );
    const added: Agent = { span, lastTs: ts, unread: [] };
    this.byHandle.set(handle, added);
    this.all.push(added);
    if (this.unclaimed.length > 0) this.brief(added, this.unclaimed.shift()!);
    return added;
  }

  prompt(event: LloyalEvent): void {
    const agent =
      event.agentId === undefined
        ? this.all.find(({ prompt, closed }) => !prompt && !closed)
        : this.of(event, event.agentId, true);
    if (agent) this.brief(agent, event);
    else this.unclaimed.push(event);
  }

  turn(agent: Agent, event: LloyalEvent): void {
    const { parsedContent, parsedToolCalls = [], rawOutput = '' } = event;
    const thought = rawOutput.indexOf('</think>');
    const parts = [
      ...(thought > 0
        ? [{ type: 'reasoning', content: rawOutput.slice(0, thought).replace('<think>', '').trim() }]
        : []),
      ...(parsedContent ? [{ type: 'text', content: parsedContent }] : []),
      ...parsedToolCalls.map((call) => ({ type: 'tool_call', name: call.name, arguments: unquoted(call.arguments) })),
    ];
    const { system, tools } = agent.span.fields;
    const input = agent.unread.length > 0 ? agent.unread.splice(0) : undefined;
    const fields = { kind: 'model' as const, system, tools, input, output: [{ role: 'assistant', parts }] };
    const span = this.tree.add(event, agent.span, 'turn', fields, 'parsedContent', 'parsedToolCalls');
    span.startMs = Math.min(agent.lastTs, event.ts);
    agent.refused = false;
  }

  /** Any other event about an agent. */
  log(agent: Agent, event: LloyalEvent): void {
    const { type, reason, guard, message, tool } = event;
    const { span } = agent;
    // One refused call is written twice: as a rejection, and as the nudge that tells the agent.
    const repeats = type === 'pool:agentNudge' && agent.refused && (guard ?? 'auth_reject') === 'auth_reject';
    const incident = repeats ? undefined : INCIDENTS.get(type);
    this.tree.log(span, event, incident && { type: incident, rule: guard ?? reason });
    if (type === 'tool:authReject') {
      this.decide(span, event, { kind: 'policy', policy: 'auth_reject', verdict: 'deny', tool: event.attemptedTool });
    } else if (incident === 'nudge' && guard) {
      this.decide(span, event, { kind: 'guardrail', policy: guard, verdict: 'deny', tool, reason: message });
    }
    if (type === 'tool:authReject' || repeats) agent.refused = !repeats;
    if (incident === 'recovery_failed') span.error = reason ?? type;
    if (incident === 'drop' && reason === 'tool_error') span.error = reason;
    if (incident === 'recovery') span.error = undefined;
  }

  decide(parent: ImportedSpan, event: LloyalEvent, decision: Decision): void {
    const { type, traceId, ts, args } = event;
    const fields = { kind: 'guardrail' as const, decisions: [decision], matched: args };
    this.tree.add({ type, traceId, ts }, parent, `${decision.kind} ${decision.policy}`, fields);
  }

  /** Generated tokens are known only here, as each agent's total. */
  close({ agents = [], ...event }: LloyalEvent): void {
    for (const { agentId, tokenCount, result } of agents) {
      const agent = this.of(event, agentId);
      Object.assign(agent.span.fields, { answer: result, outputTokens: tokenCount, usageScope: 'own', callCount: 0 });
      agent.closed = true;
    }
  }

  private brief(agent: Agent, prompt: LloyalEvent): void {
    const messages = messagesOf(prompt);
    const textOf = (list: typeof messages, role: string): string | undefined =>
      list.findLast((message) => message.role === role && message.content)?.content;
    agent.prompt = prompt;
    agent.unread = messages
      .filter(({ role }) => role !== 'system')
      .map(({ role, content }) => ({ role, parts: [{ type: 'text', content }] }));
    Object.assign(agent.span.fields, {
      goal: prompt.taskContent ?? textOf(messages, 'user'),
      system: textOf(messages, 'system') ?? textOf(messagesOf(this.spine), 'system'),
      tools: prompt.tools ?? this.spine?.tools,
    });
    this.tree.log(agent.span, prompt);
  }
}

function messagesOf(prompt?: LloyalEvent): { role: string; content: string }[] {
  const messages = unquoted(prompt?.messages);
  if (!Array.isArray(messages)) return [];
  return messages.filter(isObject).map(({ role, content }) => ({
    role: String(role),
    content: typeof content === 'string' ? content : JSON.stringify(content ?? ''),
  }));
}
