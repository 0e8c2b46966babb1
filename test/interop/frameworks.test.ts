import { expect, it, onTestFinished } from 'vitest';
import { scratch } from '../import/support.js';
import { useCollector } from '../support/collector.js';
import { startModelServer } from '../support/model-server.js';
import { forecaster, runAiSdk, runPydanticAi, WEATHER } from './weather.js';

const collector = useCollector();

it.each([
  ['ai-sdk', runAiSdk],
  ['pydantic-ai', runPydanticAi],
])('has the totals that %s itself reports', async (service, drive) => {
  const model = await startModelServer(forecaster);
  onTestFinished(() => model.close());
  const own = Object.values(await drive(model.url, collector.url, scratch()));
  await collector.flush();
  const runs = await collector.sql(`
    SELECT model_calls, tool_calls, input_tokens, output_tokens, goal, answer, outcome
    FROM runs WHERE service = '${service}' ORDER BY start_time`);
  expect(runs).toEqual(
    own.map((totals) => ({ ...totals, goal: WEATHER.goal, answer: WEATHER.answer, outcome: 'completed' })),
  );
  expect(
    await collector.sql(`SELECT sum(input_tokens) AS tokens FROM model_calls WHERE service = '${service}'`),
  ).toEqual([{ tokens: model.calls.reduce((sum, call) => sum + call.inputTokens, 0) }]);
});
