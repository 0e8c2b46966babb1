// One small job, done by two frameworks: look up the weather with a tool, then answer.
import { join } from 'node:path';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { context } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { generateText, stepCountIs, streamText, tool } from 'ai';
import { z } from 'zod';
import type { ModelReply, ModelRequest } from '../support/model-server.js';
import { clientEnv, PYTHON, run } from './python.js';

export const WEATHER = {
  system: 'You advise cyclists.',
  goal: 'Do I need a rain jacket in Bergen today?',
  answer: 'Yes: it is raining in Bergen, so take the jacket.',
};

/** A run's totals, as the framework itself reports them. */
export interface OwnTotals {
  model_calls: number;
  tool_calls: number;
  input_tokens: number;
  output_tokens: number;
}

export function forecaster({ results }: ModelRequest): ModelReply {
  return results.length > 0
    ? { text: WEATHER.answer }
    : { toolCalls: [{ name: 'forecast', arguments: { city: 'Bergen' } }] };
}

/** Two runs, named `generated` and `streamed`. */
export async function runAiSdk(modelUrl: string, otlpUrl: string): Promise<Record<string, OwnTotals>> {
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  const provider = new BasicTracerProvider({
    resource: resourceFromAttributes({ 'service.name': 'ai-sdk' }),
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter({ url: `${otlpUrl}/v1/traces` }))],
  });
  const settings = (functionId: string) => ({
    model: createOpenAICompatible({ name: 'openai', baseURL: modelUrl, includeUsage: true })('gpt-4o-mini'),
    system: WEATHER.system,
    prompt: WEATHER.goal,
    tools: {
      forecast: tool({ inputSchema: z.object({ city: z.string() }), execute: ({ city }) => `Rain in ${city}` }),
    },
    stopWhen: stepCountIs(3),
    experimental_telemetry: { isEnabled: true, functionId, tracer: provider.getTracer('ai') },
  });
  const totals = async (result: any): Promise<OwnTotals> => {
    const [steps, usage] = [await result.steps, await result.totalUsage];
    return {
      model_calls: steps.length,
      tool_calls: steps.flatMap((step: any) => step.toolCalls).length,
      input_tokens: usage.inputTokens,
      output_tokens: usage.outputTokens,
    };
  };
  const generated = await totals(await generateText(settings('generated')));
  const stream = streamText(settings('streamed'));
  await stream.consumeStream();
  const streamed = await totals(stream);
  await provider.shutdown();
  context.disable();
  return { generated, streamed };
}

/** One run, named `forecaster`. */
export async function runPydanticAi(
  modelUrl: string,
  otlpUrl: string,
  home: string,
): Promise<Record<string, OwnTotals>> {
  const env = clientEnv(home, { OTEL_EXPORTER_OTLP_ENDPOINT: otlpUrl, OTEL_SERVICE_NAME: 'pydantic-ai' });
  const script = join(import.meta.dirname, 'pydantic_agent.py');
  const { stdout } = await run(PYTHON, [script, modelUrl, WEATHER.system, WEATHER.goal], { env });
  return { forecaster: JSON.parse(stdout) };
}
