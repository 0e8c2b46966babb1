import type { FindingType } from '../../model/finding-types.js';
import { totalTokens } from '../../model/format.js';
import { groupBy } from '../../model/group-by.js';
import type { Run } from '../../model/run.js';
import type { Claim, Problem } from '../../model/why.js';
import { claim, listed } from './claims.js';

const ADVICE: Record<string, string> = {
  error: 'Start at the span where the failure began: `spanwake debug --span-id SPAN --verbose` shows all that it sent.',
  denied: "If the denial was right, tell the agent of the rule in its prompt. If it was not, widen the rule's scope.",
  drift:
    'Read what the agent saw just before it strayed. If a tool result gave it orders, put its actions behind an approval.',
  loop: 'Have the tool say plainly when a second call cannot help, and cap identical calls in the runtime.',
  empty_arguments: "Mark the tool's parameters as required, and put an example call in its description.",
  tool_not_offered: 'Offer the tool, or take it out of the prompt and the examples that led the model to it.',
  tool_error: 'Check the arguments of the call that failed, and give the model an error that says what to do next.',
  retry_storm: 'Back off for longer, honour Retry-After, and give up or fall back sooner.',
  fallback_model: "Check the first model's limits and status, and that the fallback's answers are good enough.",
  slow_tool: 'Give the slow tool a timeout, cache its results, or run it beside other work.',
  retry_wait: 'The tool is being throttled, not slow: raise its rate limit, or call it less often.',
  empty_answer:
    'Ask for a final answer in the prompt, leave tokens for it after the reasoning, and retry an empty reply.',
  answer_cut_off: 'Raise the cap on output tokens, or ask for a shorter answer.',
  answer_filtered: 'Look in the prompt and the tool results for what set the filter off.',
  agent_dropped: 'Raise the limit that dropped the agent, or give it a smaller task.',
  agent_nudged: "Put what the nudge says into the agent's prompt, so that it is not needed.",
  agent_refused: 'Check the rule that refused the agent against what its task needs.',
  recovery_failed: 'Leave the agent more room to report what it has before it is stopped.',
  context_growth: 'Shorten tool results, or summarise old turns, before they go back to the model.',
  uncached_prefix:
    'Turn prompt caching on, and keep whatever changes, such as the time, out of the start of the prompt.',
  empty_retrieval: 'Check that the source covers the question. If it does, reword the query or lower the threshold.',
  approval_wait: 'Tell approvers as soon as a request opens, or let a policy approve the routine cases.',
  broken_correlation: 'Pass the trace context and the same ids to every part of the run, across a pause too.',
} satisfies Record<FindingType | 'error' | 'denied', string>;

/** One for each kind of problem, at its first span. */
export function suggestionsFor({ modelCalls }: Run, problems: Problem[]): Claim[] {
  const suggestions = [...groupBy(problems, ({ type }) => type)].map(([type, [{ spanId, traceId }]]) => ({
    text: ADVICE[type].replace('SPAN', spanId),
    spanId,
    traceId,
  }));
  const unpriced = modelCalls.filter(({ model, usage }) => model && usage.costUsd === undefined && totalTokens(usage));
  if (unpriced.length === 0) return suggestions;
  const models = listed([...new Set(unpriced.map(({ model = '' }) => model))]);
  return [
    ...suggestions,
    claim(unpriced[0].step, `To see the cost of ${models}, add a price under \`prices\` in the configuration.`),
  ];
}
