import type { NativeFields } from '../../../model/native-attributes.js';
import type { Prompt } from './prompt.js';
import type { TraceFile, TraceStep } from './rows.js';
import type { Turn } from './turns.js';

type Usage = Required<Pick<NativeFields, 'inputTokens' | 'outputTokens'>> & Pick<NativeFields, 'costUsd' | 'model'>;

/** The agent's own calls in a turn: not a judge's, nor those of a skill that is a prompt. */
export function ownCalls({ prompts }: Turn): Prompt[] {
  const work = prompts.filter((prompt) => prompt.purpose === 'work');
  return work.filter((prompt) => prompt.system === work[0].system);
}

/**
 * Places a trace file's usage as exactly as SwarmKit knows it: a step's first call by itself, and the calls of an
 * agent's tool loops as one sum. SwarmKit counts no other call, such as a judge's, so those get a count of 0.
 */
export function placeUsage(trace: TraceFile | undefined, turns: Turn[]): Map<Turn | Prompt, NativeFields> {
  const placed = new Map<Turn | Prompt, NativeFields>();
  if (!trace) return placed;
  const loops = new Map<string, { turn: Turn; calls: Prompt[] }>();
  for (const turn of turns) {
    for (const prompt of turn.prompts) placed.set(prompt, { callCount: 0 });
    if (!turn.step) continue;
    const [first, ...later] = ownCalls(turn);
    placed.set(first ?? turn, { ...usageOf(turn.step), usageScope: 'own' });
    const calls = later.filter((prompt) => prompt.messages.some(({ text }) => text.includes('<tool_result>')));
    const loop = loops.get(turn.agent) ?? { turn, calls: [] };
    if (turn.step.tool_calls.length > 0) loop.turn = turn;
    for (const call of calls) loop.calls.push(call);
    loops.set(turn.agent, loop);
  }

  const looped = [...loops].flatMap(([agent, { turn, calls }]) => {
    const usage = loopUsage(trace, agent, calls.at(-1)?.row.model ?? turn.step?.model);
    return usage ? [{ carrier: calls.at(-1) ?? turn, usage, seen: calls.length }] : [];
  });
  // The number of these calls is stated only for the whole run.
  let left = trace.llm_calls;
  for (const [index, { carrier, usage, seen }] of looped.entries()) {
    const count = index === looped.length - 1 ? left : Math.min(left, seen || 1);
    left -= count;
    const first = seen === 0 ? (placed.get(carrier) as Usage | undefined) : undefined;
    placed.set(carrier, {
      ...(first ? sum(first, usage) : usage),
      usageScope: 'own',
      callCount: count + (first ? 1 : 0),
    });
  }
  return placed;
}

/** A cost of 0 means that the provider gave none. */
function usageOf({ input_tokens, output_tokens, cost_usd, model }: TraceStep): Usage {
  return { inputTokens: input_tokens, outputTokens: output_tokens, costUsd: cost_usd || undefined, model };
}

function sum(a: Usage, b: Usage): Usage {
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    costUsd: (a.costUsd ?? 0) + (b.costUsd ?? 0) || undefined,
    model: a.model,
  };
}

/** What an agent used beyond its steps' first calls. A reported cost is known only by model, and is shared by tokens. */
function loopUsage(trace: TraceFile, agent: string, model: string | undefined): Usage | undefined {
  const beyond = (total: { input: number; output: number; cost: number } | undefined, steps: TraceStep[]): number[] =>
    steps.reduce(
      ([input, output, cost], step) => [input - step.input_tokens, output - step.output_tokens, cost - step.cost_usd],
      [total?.input ?? 0, total?.output ?? 0, total?.cost ?? 0],
    );
  const [inputTokens, outputTokens] = beyond(
    trace.token_by_agent[agent],
    trace.agent_steps.filter((step) => step.agent_id === agent),
  );
  if (inputTokens < 0 || outputTokens < 0 || inputTokens + outputTokens === 0) return undefined;
  const [input, output, cost] = beyond(
    trace.token_by_model[model ?? ''],
    trace.agent_steps.filter((step) => step.model === model),
  );
  const costUsd = cost > 1e-12 ? cost * Math.min(1, (inputTokens + outputTokens) / (input + output)) : undefined;
  return { inputTokens, outputTokens, costUsd, model };
}
