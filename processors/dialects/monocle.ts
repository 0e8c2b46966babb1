import { attributeValues, textAttribute } from '../../model/attributes.js';
import type { TraceRecord } from '../../model/record.js';
import { readUsage } from '../describe/embedded-json.js';
import { normaliseFinishReason } from '../finish-reason.js';
import type { Dialect } from './dialect.js';

/** Monocle lists what a span involves as numbered entities, and keeps its content and usage in events. */
export const monocle: Dialect = {
  name: 'monocle',
  scope: /^monocle/,
  prefixes: ['monocle_apptrace.'],
  own: {
    kinds: {
      'span.type': {
        workflow: 'run',
        'agentic.turn': 'run',
        'agentic.request': 'run',
        'agentic.invocation': 'agent',
        'agentic.tool.invocation': 'tool',
        'agentic.mcp.invocation': 'tool',
        inference: 'model',
        'inference.framework': 'model',
        embedding: 'embedding',
        retrieval: 'retrieval',
      },
    },
    facts: {
      runName: ['workflow.name'],
      sessionId: ['scope.agentic.session'],
      turnId: ['scope.agentic.turn', 'scope.agentic.request'],
    },
  },
  events: { 'data.input': 'input', 'data.output': 'output' },
  refine(record) {
    const { facts, attributes } = record;
    const first = textAttribute(attributes, 'entity.1.name');
    if (facts.kind === 'agent') facts.agent ??= first;
    else if (facts.kind === 'tool') facts.tool ??= first;
    else if (facts.kind !== 'run') readModelCall(record);
  },
};

function readModelCall({ facts, attributes, events }: TraceRecord): void {
  if (textAttribute(attributes, 'entity.2.type')?.startsWith('model.')) {
    facts.model ??= textAttribute(attributes, 'entity.2.name');
    facts.provider ??= /^inference\.(.+)/.exec(textAttribute(attributes, 'entity.1.type') ?? '')?.[1];
  }
  const metadata = events.find(({ name }) => name === 'metadata')?.attributes;
  if (!metadata) return;
  readUsage(facts, attributeValues(metadata));
  facts.finishReason ??= normaliseFinishReason(textAttribute(metadata, 'finish_reason'));
}
