const SPELLINGS: Record<string, string[]> = {
  stop: ['stop', 'end_turn', 'stop_sequence'],
  length: ['length', 'max_tokens', 'max_output_tokens'],
  tool_call: ['tool_call', 'tool_calls', 'tool-calls', 'tool_use', 'function_call', 'function_calls'],
  content_filter: [
    ...['content_filter', 'content-filter', 'content_filtered', 'guardrail_intervened', 'refusal'],
    ...['safety', 'recitation', 'prohibited_content', 'blocklist', 'spii'],
  ],
  error: ['error', 'malformed_function_call'],
};

/** Each spelling by itself, and as the one-item JSON array that most senders use. */
const NORMAL = new Map(
  Object.entries(SPELLINGS).flatMap(([normal, spellings]) =>
    spellings.flatMap((spelling) => [spelling, `["${spelling}"]`].map((form): [string, string] => [form, normal])),
  ),
);

/** Takes a reason, or a list of them (one for each choice), of which the first counts. */
export function normaliseFinishReason(sent: string | undefined): string | undefined {
  if (sent === undefined) return undefined;
  const known = NORMAL.get(sent);
  if (known) return known;
  const first = /[\w-]+/.exec(sent.replace(/FinishReason\./, ''))?.[0].toLowerCase();
  return first === undefined || first === 'null' || first === 'none' ? undefined : (NORMAL.get(first) ?? first);
}
