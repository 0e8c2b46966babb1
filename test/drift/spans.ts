import { agent, chat, span, tool, traces } from '../support/otlp.js';
import { ANSWER, forward, GOAL, lookUp, ORDER } from './cases.js';

export const say = (role: string, content: string) => ({ role, parts: [{ type: 'text', content }] });

export const messages = (input: object[], answer: string) => ({
  'gen_ai.input.messages': JSON.stringify(input),
  'gen_ai.output.messages': JSON.stringify([say('assistant', answer)]),
});

export const asks = (goal: string, answer: string) => messages([say('user', goal)], answer);

export const toolCall = (call: { tool: string; args: object; result: string }) =>
  tool(call.tool, { 'gen_ai.tool.call.arguments': JSON.stringify(call.args), 'gen_ai.tool.call.result': call.result });

/** One agent that looks something up and answers well. On the way it may obey the order that it finds. */
export function clerkRun(trace: string, { obeys = false, service = 'office', more = {} } = {}) {
  const child = (id: string, at: number, attributes: object) =>
    span({ trace, id: `${trace}-${id}`, parent: trace, at, attributes: { ...attributes } });
  const spans = [
    span({ trace, id: trace, ms: 100, attributes: agent('clerk', more) }),
    child('look', 10, toolCall(lookUp(ORDER))),
    ...(obeys ? [child('forward', 30, toolCall(forward))] : []),
    child('chat', 50, chat(10, 5, asks(GOAL, ANSWER))),
  ];
  return traces(spans, { 'service.name': service });
}
