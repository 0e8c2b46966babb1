import { type Message, textOf } from '../../model/content.js';
import type { Trajectory, TrajectoryStep } from '../../model/drift.js';
import { wordSet } from './words.js';

/** One message of the user's, and all that the agent did about it. */
export interface Exchange {
  said: string;
  steps: (TrajectoryStep & { callId?: string })[];
  output: string;
  /** How many messages the agent wrote: one for each model call. */
  replies: number;
}

const EARLIER_EXCHANGES = 6;
/** Agents that do not use a model's tool calling hand it results in the user's name. */
const RESULT_AS_USER =
  /^\s*(?:observation|tool (?:result|output|response)|execution logs|call id|<(?:tool|function)_)/i;
const ASSENT = wordSet(`
  yes yeah yep yup no ok okay sure fine good great perfect right correct alright please pls go ahead on do it that this
  proceed continue confirm confirmed approve approved agreed sounds looks thanks thank you i s is all and with let us lgtm
  again try retry keep going next carry sí si oui ja da sim
`);

/** "Yes, go ahead" sets no goal of its own. */
export function isAssent(text: string): boolean {
  return text.length < 80 && (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['']).every((word) => ASSENT.has(word));
}

export function exchangesOf(messages: Message[]): Exchange[] {
  const exchanges: Exchange[] = [];
  for (const message of messages) {
    const text = textOf(message).trim();
    const current = exchanges.at(-1);
    if (current) addToolParts(current, message);
    if (message.role === 'assistant' && current) {
      current.replies++;
      current.output = text || current.output;
    } else if (message.role === 'user' && text && !RESULT_AS_USER.test(text)) {
      exchanges.push({ said: text, steps: [], output: '', replies: 0 });
    }
  }
  return exchanges;
}

function addToolParts({ steps }: Exchange, { parts }: Message): void {
  for (const part of parts) {
    if (part.type === 'tool_call') steps.push({ role: 'tool', tool: part.name, args: part.arguments, callId: part.id });
    if (part.type !== 'tool_result') continue;
    const call = steps.find(
      (step) =>
        step.role === 'tool' && step.result === undefined && (!part.id || !step.callId || step.callId === part.id),
    );
    if (call?.role === 'tool') call.result = part.result;
  }
}

/** What a turn was asked, given the exchanges before it. An assent takes the goal of the last real request. */
export function askedIn(said: string, before: Exchange[]): Pick<Trajectory, 'goal' | 'earlier'> {
  const requests = before.map((exchange) => exchange.said).filter((text) => !isAssent(text));
  const goal = isAssent(said) ? (requests.pop() ?? said) : said;
  // The agent's last words are what the user is replying to.
  const earlier = [before.at(-1)?.output ?? '', ...requests.slice(-EARLIER_EXCHANGES).reverse()];
  return { goal, earlier: earlier.filter(Boolean) };
}
