import type { Content } from '../../model/content.js';
import type { Finding, Run } from '../../model/run.js';
import type { Step } from '../../model/step.js';
import { actorOf, times } from '../../model/step-names.js';
import { hasFailed, turnsOf } from '../../model/step-tree.js';
import { alike, type Texts } from './rule.js';

/** A message with nothing in it still takes this many bytes, and a model this many tokens. */
const ENVELOPE_BYTES = 128;
const ENVELOPE_TOKENS = 8;
const MOST_READ = 16;

/** The last step of each turn, where its reply is short enough to be empty. A turn that goes on to delegate is not here. */
export function shortReplies(steps: Step[]): Step[] {
  if (!steps.some(mayBeEmpty)) return [];
  const turns = turnsOf(steps);
  const lastSteps = new Map<Step | undefined, Step>();
  for (const step of steps) {
    const { kind, parent, index } = step;
    if (kind === 'agent') lastSteps.set(parent && turns[parent.index], step);
    if (kind === 'agent' || kind === 'model' || kind === 'tool') lastSteps.set(turns[index], step);
  }
  const own = [...lastSteps].filter(([turn, last]) => turns[last.index] === turn && mayBeEmpty(last));
  return own.slice(-MOST_READ).map(([, last]) => last);
}

function mayBeEmpty(step: Step): boolean {
  const { kind, outputLength, outputTokens, reasoningTokens = 0, finishReason = 'stop' } = step;
  if ((kind !== 'model' && kind !== 'agent') || finishReason !== 'stop' || hasFailed(step)) return false;
  if (outputLength === undefined) return wroteNothing(step) && step.finishReason !== undefined;
  if ((outputTokens ?? 0) - reasoningTokens > ENVELOPE_TOKENS) return false;
  return outputLength <= ENVELOPE_BYTES || reasoningTokens > 0;
}

function wroteNothing({ inputTokens, outputTokens }: Step): boolean {
  return outputTokens === 0 && Boolean(inputTokens);
}

export function emptyAnswer({ tree, outcome }: Run, texts: Texts): Finding[] {
  if (outcome === 'running' || outcome === 'waiting' || outcome === 'cancelled') return [];
  const empty = shortReplies(tree.steps).filter((step) => isEmpty(step, texts.of(step)));
  return alike(empty).map(([step, ...more]) => ({
    type: 'empty_answer',
    step,
    message: `${actorOf(step)} ended its turn${times(more.length + 1)} with an empty answer.`,
  }));
}

function isEmpty(step: Step, content: Content): boolean {
  const parts = content.outputMessages.flatMap((message) => message.parts);
  const said = parts.some((part) => (part.type === 'text' ? part.text.trim() : part.type !== 'reasoning'));
  if (said || content.answer?.trim()) return false;
  // Where the question is blanked out too, the text was withheld.
  return wroteNothing(step) || step.inputLength === undefined || content.goal !== undefined;
}
