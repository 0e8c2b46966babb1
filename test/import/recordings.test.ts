import { expect, it } from 'vitest';
import { analyse } from '../support/analyse.js';
import { recording, totals } from './support.js';

it.each(['ai-sdk', 'pydantic-ai'])("gives the recording of %s the framework's own totals", (name) => {
  const { traces, result } = recording(name);
  const { runs, contentOf } = analyse(traces);
  expect(runs.map(totals)).toEqual(Object.values(result()));
  for (const run of runs) {
    expect(run).toMatchObject({
      outcome: 'completed',
      goal: expect.stringContaining('rain jacket'),
      answer: expect.stringMatching(/^Yes/),
    });
    expect(JSON.parse(contentOf(run.toolCalls[0]).arguments!)).toEqual({ city: 'Bergen' });
  }
});
