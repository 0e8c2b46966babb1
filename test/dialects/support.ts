import { expect } from 'vitest';
import type { ProcessorOptions } from '../../processors/options.js';
import { analyse } from '../support/analyse.js';
import { span, traces, type SpanSpec } from '../support/otlp.js';

export type Spec = Omit<SpanSpec, 'trace'> & { trace?: string };

export const json = JSON.stringify;

/** One request of one trace. Spans start 100 ms apart unless told, and the first outlasts them all. */
export const request = (specs: Spec[], scope?: string, resource = {}) =>
  traces(
    specs.map((spec, index) => span({ trace: 't', at: index * 100, ms: index === 0 ? 5000 : 50, ...spec })),
    resource,
    scope,
  );

/** The only run in these requests, with the text of its steps by name. */
export function onlyRun(requests: object[], options?: ProcessorOptions) {
  const { runs, contentOf } = analyse(requests, options);
  expect(runs).toHaveLength(1);
  const [run] = runs;
  const step = (name: string) => run.tree.steps.find((each) => each.name === name)!;
  const tools = run.toolCalls.map((call) => [call.tool, contentOf(call).arguments, contentOf(call).result]);
  return { ...run, step, text: (name: string) => contentOf(step(name)), tools };
}

export const runOf = (specs: Spec[], scope?: string, options?: ProcessorOptions) =>
  onlyRun([request(specs, scope)], options);

/** Messages in the current GenAI form. */
export const said = (role: string, content: string) => ({ role, parts: [{ type: 'text', content }] });
export const asks = (text: string) => ({ 'gen_ai.input.messages': json([said('user', text)]) });
export const answers = (text: string) => ({ 'gen_ai.output.messages': json([said('assistant', text)]) });

/** The goal, the answer and the tool call of the small run that each dialect's test spells in its own way. */
export const WORDS = { goal: 'Rain?', answer: 'Yes.' };
export const SKY = [['sky', '{"at":1}', 'wet']];
export const QUESTION = [{ role: 'user', content: 'Rain?' }];
