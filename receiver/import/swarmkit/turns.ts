import type { DeclaredAgent } from '../../../model/facts.js';
import { spanIdOf } from '../span.js';
import { readPrompt, type Prompt } from './prompt.js';
import { numberIn, textIn, type AuditRow, type RunRecords, type TraceStep } from './rows.js';

/** SwarmKit rounds a turn's duration down to the millisecond. */
const SAME_START_MS = 1.1;

/** One invocation of an agent. The audit log has all of them, and the trace file those that made a first model call. */
export interface Turn {
  spanId: string;
  agent: string;
  role?: string;
  startMs: number;
  /** Unset while it runs, and for a turn that failed or only ran a batch of tasks. */
  endMs?: number;
  step?: TraceStep;
  parent?: Turn;
  prompts: Prompt[];
  events: AuditRow[];
}

/** A run's turns. Prompts and audit events name only an agent, so their time says which turn is theirs. */
export class Turns {
  readonly all: Turn[] = [];
  /** What belongs to the run, and to no turn. */
  readonly loose: Pick<Turn, 'prompts' | 'events'> = { prompts: [], events: [] };
  private readonly byAgent = new Map<string | undefined, Turn[]>();

  constructor({ audit, prompts, trace }: RunRecords, declared: DeclaredAgent[]) {
    for (const event of audit) {
      if (event.event_type === 'agent.started') this.add(event.agent_id ?? '', event.timestamp, textIn(event, 'role'));
    }
    for (const step of trace?.agent_steps ?? []) {
      const startMs = step.start_time ?? trace!.start_time;
      const turn =
        this.startedAt(step.agent_id, startMs, (other) => !other.step) ?? this.add(step.agent_id, startMs, step.role);
      Object.assign(turn, { step, endMs: step.end_time });
    }
    for (const turns of [this.all, ...this.byAgent.values()]) turns.sort((a, b) => a.startMs - b.startMs);

    const completed = new Set<Turn>();
    for (const event of audit.filter(({ event_type }) => event_type === 'agent.completed')) {
      const startMs = event.timestamp - (numberIn(event, 'duration_ms') ?? 0);
      const turn = this.startedAt(event.agent_id, startMs, (other) => !completed.has(other));
      if (turn) completed.add(turn);
      if (turn) turn.endMs = Math.max(turn.endMs ?? 0, event.timestamp);
      (turn ?? this.loose).events.push(event);
    }
    this.findParents(declared);
    this.placePrompts(prompts.map(readPrompt));
    this.placeEvents(audit.filter(({ event_type }) => event_type !== 'agent.completed'));
  }

  private add(agent: string, startMs: number, role?: string): Turn {
    const turns = this.byAgent.get(agent) ?? [];
    const twins = turns.filter((turn) => turn.startMs === startMs).length;
    const spanId = spanIdOf('turn', agent, Math.round(startMs * 1000), twins);
    const turn = { spanId, agent, role, startMs, prompts: [], events: [] };
    this.byAgent.set(agent, turns);
    for (const list of [turns, this.all]) list.push(turn);
    return turn;
  }

  private startedAt(agent: string | undefined, startMs: number, isFree: (turn: Turn) => boolean): Turn | undefined {
    const gap = (turn: Turn): number => Math.abs(turn.startMs - startMs);
    const near = (this.byAgent.get(agent) ?? []).filter((turn) => gap(turn) < SAME_START_MS && isFree(turn));
    return least(near, gap);
  }

  private begun(agent: string | undefined, timeMs: number): Turn[] {
    return (this.byAgent.get(agent) ?? []).filter((turn) => turn.startMs <= timeMs + 0.01);
  }

  /** An agent may work on several tasks at once. A turn ends soon after its last response, so the next to end is it. */
  private at(agent: string | undefined, timeMs: number): Turn | undefined {
    const begun = this.begun(agent, timeMs);
    const open = begun.filter((turn) => (turn.endMs ?? 0) >= timeMs);
    return least(open, (turn) => turn.endMs!) ?? begun.at(-1);
  }

  /** A hand-off by `delegate_to_` names no parent, and a running job has no trace file yet: the topology knows. */
  private findParents(declared: DeclaredAgent[]): void {
    const parents = new Map(declared.map(({ agent, parent }) => [agent, parent]));
    for (const turn of this.all) {
      const parent = turn.step?.parent_agent ?? parents.get(turn.agent);
      const caller = this.begun(parent, turn.startMs).findLast((other) => other.startMs < turn.startMs);
      if (parent !== turn.agent) turn.parent = caller;
      for (const child of turn.step?.delegations ?? []) parents.set(child, turn.agent);
    }
  }

  /** The calls of a tool loop repeat their opening message, and stay together. */
  private placePrompts(prompts: Prompt[]): void {
    const threads: Prompt[][] = [];
    const open = new Map<string, Prompt[]>();
    for (const prompt of prompts) {
      const key = JSON.stringify([prompt.row.agent_id, prompt.system, prompt.messages[0]]);
      const thread = open.get(key);
      if (thread && thread.at(-1)!.messages.length < prompt.messages.length) thread.push(prompt);
      else open.set(key, threads[threads.push([prompt]) - 1]);
    }
    for (const thread of threads) {
      const { agent_id, timestamp } = thread.at(-1)!.row;
      const { prompts } = this.at(agent_id, timestamp) ?? this.loose;
      for (const prompt of thread) prompts.push(prompt);
    }
    for (const turn of this.all) turn.prompts.sort((a, b) => a.row.timestamp - b.row.timestamp);
  }

  private placeEvents(events: AuditRow[]): void {
    for (const event of events) {
      const { event_type, agent_id, timestamp } = event;
      const begun = this.begun(agent_id, timestamp);
      const asks = (turn: Turn): boolean => {
        const last = turn.prompts.findLast((prompt) => prompt.row.timestamp <= timestamp && prompt.toolUses.length > 0);
        const inputs = JSON.stringify(event.payload.inputs);
        return !!last?.toolUses.some((use) => use.name === event.skill_id && JSON.stringify(use.arguments) === inputs);
      };
      let turn: Turn | undefined;
      if (event_type === 'agent.started') turn = begun.at(-1);
      if (event_type === 'skill.executed')
        turn = begun.filter((other) => (other.endMs ?? Infinity) >= timestamp).findLast(asks);
      // A score is logged just before or just after its turn's end.
      if (event_type === 'intent.drift')
        turn = least(begun, (other) => Math.abs((other.endMs ?? Infinity) - timestamp));
      (turn ?? this.at(agent_id, timestamp) ?? this.loose).events.push(event);
    }
  }
}

function least<T>(items: T[], measure: (item: T) => number): T | undefined {
  return items.reduce<T | undefined>((best, item) => (best && measure(best) < measure(item) ? best : item), undefined);
}
