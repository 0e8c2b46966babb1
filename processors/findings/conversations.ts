import type { ModelCall, Run } from '../../model/run.js';
import type { Step } from '../../model/step.js';
import { turnsOf } from '../../model/step-tree.js';

export interface Conversation {
  calls: ModelCall[];
  /** The input tokens of each call. */
  sizes: number[];
}

/** Calls of one turn, one after another, to one model with one system prompt, whose input never shrinks. */
export function conversations({ modelCalls, tree }: Run): Conversation[] {
  const turns = turnsOf(tree.steps);
  const open = new Map<Step | undefined, Conversation>();
  const all: Conversation[] = [];
  for (const call of modelCalls) {
    const { step, usage } = call;
    if (step.kind !== 'model' || call.calls !== 1 || !usage.inputTokens) continue;
    let conversation = open.get(turns[step.index]);
    if (!conversation || !continues(conversation.calls[conversation.calls.length - 1], call)) {
      all.push((conversation = { calls: [], sizes: [] }));
      open.set(turns[step.index], conversation);
    }
    conversation.calls.push(call);
    conversation.sizes.push(usage.inputTokens);
  }
  return all;
}

function continues(last: ModelCall, call: ModelCall): boolean {
  const grows = (call.usage.inputTokens ?? 0) >= (last.usage.inputTokens ?? 0);
  return grows && call.model === last.model && call.step.systemHash === last.step.systemHash;
}
