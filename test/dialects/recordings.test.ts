import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { recording, totals } from '../import/support.js';
import { analyse, processRecords } from '../support/analyse.js';
import { hasSampleData, samplePath } from '../support/sample-data.js';

const read = (...path: string[]) => readFileSync(samplePath(...path), 'utf8');
const TIME_TASK = 'Find what year it is in the America/New_York timezone';
const TIME_CALL = ['get_current_time', 'America/New_York', '2025-09-16'];

/** For each file's first run: its name, how its goal and its answer begin, and its first tool call. */
const WORDS: Record<string, [name: string, goal?: string, answer?: string, tool?: string[]]> = {
  'vercel-ai-tools.json': [
    'ai.generateText',
    'Calculate step by step',
    'Perfect! 579',
    ['calculator', '"a":123', '579'],
  ],
  'vercel-ai-error.json': ['ai.generateText', 'What is 2 + 2?'],
  'crewai-openinference.json': ['Crew', 'Provide a 3-day', 'Hello!', ['temperature_forecast', "{'city'", 'Sunny']],
  'strands-events.json': [
    'QA+Search',
    'What are the latest',
    'Based on my search',
    ['web_search', '{"query"', 'title'],
  ],
  'langgraph-agentcore.json': ['LangGraph'],
  'google-adk.json': ['math_agent', 'What is 15', '15 multiplied by 37 is 555', ['calculator', '15 * 37', '555']],
  'kagent-adk-jaeger.json': ['helm_agent', 'list all Helm', 'There are two', ['helm_list_releases', '{}', 'NAMESPACE']],
  'openai-agents-openinference.json': [
    'Agent workflow',
    'What is 42',
    'The result of',
    ['ask_math_specialist', 'query', '238'],
  ],
  'pydantic-ai.json': ['agent', "What's the weather", 'The current weather', ['get_weather', 'Seattle', '62°F']],
  'autogen.json': ['math_assistant'],
  'langgraph-monocle.json': ['langchain_agent_1', 'book a flight', 'The exchange rate', ['get_weather', 'JFK', '95']],
  'agno-anyagent.json': ['any_agent', TIME_TASK, '{"steps"', TIME_CALL],
  'llamaindex-anyagent.json': ['any_agent', TIME_TASK, '{\n  "steps"', TIME_CALL],
  'langchain-anyagent.json': ['any_agent', TIME_TASK, '{\n  "steps"', TIME_CALL],
  'smolagents-anyagent.json': ['any_agent', `New task:\n${TIME_TASK}`, '{"steps"', TIME_CALL],
};

describe.skipIf(!hasSampleData)('public recordings', () => {
  const expected = hasSampleData ? JSON.parse(read('otlp', 'expected.json')) : {};

  test('every file is looked at', () => expect(Object.keys(WORDS).sort()).toEqual(Object.keys(expected).sort()));

  test.each(Object.keys(WORDS))('%s has the expected figures and words', (file) => {
    const figures = expected[file];
    const records = processRecords([read('otlp', file)]);
    const { runs, contentOf } = analyse([read('otlp', file)]);
    const total = (field: 'inputTokens' | 'outputTokens') =>
      runs.some(({ usage }) => usage[field] !== undefined)
        ? runs.reduce((sum, { usage }) => sum + usage[field]!, 0)
        : null;
    expect({
      spans: records.length,
      traces: new Set(records.map(({ traceId }) => traceId)).size,
      model_calls: runs.reduce((sum, run) => sum + run.modelCallCount, 0) || null,
      input_tokens: total('inputTokens'),
      output_tokens: total('outputTokens'),
      tool_calls: runs.flatMap((run) => run.toolCalls).length,
    }).toEqual(Object.fromEntries(FIGURES.map((name) => [name, figures[name]])));
    const ids = (steps: { spanId: string }[]) => steps.map(({ spanId }) => spanId).sort();
    expect(ids(runs.flatMap((run) => run.modelCalls.map(({ step }) => step)))).toEqual(
      figures.model_call_span_ids.sort(),
    );
    expect(ids(runs.flatMap((run) => run.toolCalls))).toEqual(figures.tool_call_span_ids.sort());

    const [name, goal, answer, tool] = WORDS[file];
    const [run] = runs;
    expect([run.name, run.goal?.slice(0, goal?.length), run.answer?.slice(0, answer?.length)]).toEqual([
      name,
      goal,
      answer,
    ]);
    expect(run.outcome).toBe(file.includes('error') ? 'error' : 'completed');
    expect(runs.map((each) => each.unpricedCalls)).toEqual(runs.map(() => 0));
    if (!tool) return;
    const [call] = run.toolCalls;
    expect([call.tool, contentOf(call).arguments, contentOf(call).result]).toEqual(
      tool.map((part) => expect.stringContaining(part)),
    );
  });

  test("Kestrel's own exporter", () => {
    const { runs } = analyse(read('kestrel-capture.otlp.jsonl').trim().split('\n'));
    expect(runs).toMatchObject([
      { runId: 'run-1', name: 'support', outcome: 'completed', sessionId: 'sess-1', modelCallCount: 1, spanCount: 6 },
      { outcome: 'error', outcomeReason: 'TypeError', userId: 'user-1' },
      { runId: 'run-2', goal: 'Refund order 7', answer: 'Refund issued.', usage: { inputTokens: 10 }, issues: 1 },
    ]);
    expect(Object.fromEntries(runs[0].ids)).toEqual({
      tenant: 'acme',
      actor: 'user-1',
      thread: 'thread-1',
      operation: 'cmd-1',
    });
    expect(runs[0].incidents).toMatchObject([{ type: 'retry' }]);
    expect(runs[2].decisions).toMatchObject([{ kind: 'approval', verdict: 'allow' }]);
  });
});

const FIGURES = ['spans', 'traces', 'model_calls', 'input_tokens', 'output_tokens', 'tool_calls'];

test.each(['ai-sdk', 'pydantic-ai'])(
  'the real %s gives its own totals, its words, its tools and its system prompt',
  (name) => {
    const { runs, contentOf } = analyse(recording(name).traces);
    expect(runs.map(totals)).toEqual(Object.values(recording(name).result()));
    for (const run of runs) {
      expect(run).toMatchObject({
        goal: 'Do I need a rain jacket in Bergen today?',
        answer: 'Yes: it is raining in Bergen, so take the jacket.',
        offeredTools: ['forecast'],
        outcome: 'completed',
      });
      expect(contentOf(run.toolCalls[0])).toMatchObject({ arguments: '{"city":"Bergen"}', result: 'Rain in Bergen' });
      expect(contentOf(run.modelCalls[0].step).system).toBe('You advise cyclists.');
      expect(run.modelCalls.map(({ step }) => step.finishReason)).toEqual(['tool_call', 'stop']);
    }
  },
);

test.each([
  ...['agno', 'autogen', 'langgraph-openinference', 'langgraph-openllmetry'],
  ...['llamaindex', 'openai-agents', 'smolagents', 'strands', 'agent-framework', 'crewai', 'semantic-kernel'],
])("the real %s gives the model server's totals, its words and its tool call", (name) => {
  const { traces, result } = recording(name);
  const { runs, contentOf } = analyse(traces);
  // smolagents answers through a tool.
  expect(runs.map(totals)).toEqual([{ ...result(), tool_calls: name === 'smolagents' ? 2 : 1 }]);
  const [{ goal, answer, outcome, toolCalls }] = runs;
  expect([goal, answer?.trim(), outcome]).toEqual([
    'Do I need a rain jacket in Bergen today?',
    'Yes: it is raining in Bergen, so take the jacket.',
    'completed',
  ]);
  expect(contentOf(toolCalls[0])).toMatchObject({
    arguments: expect.stringMatching(/^(?:\{"city": ?"Bergen"\}|Bergen)$/),
    result: 'Rain in Bergen',
  });
});
