import { agent, chat, span, tool, traces } from './otlp.js';

const SPANS_IN_REQUEST = 10_000;

/** A run in both of the shapes that make slow code slower: half of its spans are siblings, and half are one chain. */
export function largeRun(spans: number) {
  const runId = `large-${spans}`;
  const id = (index: number) => (index + 1).toString(16).padStart(16, '0');
  const spanAt = (index: number) => {
    const place = { trace: runId, id: id(index), name: 'step', at: index };
    if (index === 0)
      return span({ ...place, ms: spans + 10, attributes: agent('worker', { 'spanwake.run_id': runId }) });
    if (index > spans / 2) return span({ ...place, parent: id(index - 1) });
    return span({ ...place, parent: id(0), attributes: index % 2 ? chat(10, 1) : tool(`tool_${index % 20}`) });
  };
  const all = Array.from({ length: spans }, (_, index) => spanAt(index));
  const requests = [];
  for (let from = 0; from < spans; from += SPANS_IN_REQUEST)
    requests.push(traces(all.slice(from, from + SPANS_IN_REQUEST)));
  return { runId, requests };
}
