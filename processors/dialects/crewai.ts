import { asList, at } from '../content/values.js';
import type { Dialect } from './dialect.js';

const KICKOFF = /^(.+?)(?:_[0-9a-f-]{36})?\.kickoff/;

/** CrewAI through OpenInference, which records Python objects as they print. */
export const crewAi: Dialect = {
  name: 'crewai',
  scope: /^openinference\.instrumentation\.crewai/,
  own: { content: { goal: ['crew_tasks'], payload: ['crew_inputs', 'crew_agents'] } },
  unwrap: {
    crew_tasks: (tasks) =>
      asList(tasks)
        .flatMap((task) => at(task, 'description') ?? [])
        .join('\n\n'),
    'input.value': (input) => /arguments=(\{.*)/s.exec(String(at(input, 'calling')))?.[1],
  },
  refine({ facts, name }) {
    // A crew without a name gets a new id each time, which would make every run a topology of its own.
    const crew = facts.kind === 'other' ? KICKOFF.exec(name)?.[1] : undefined;
    if (crew === undefined) return;
    facts.kind = 'run';
    facts.runName ??= crew;
  },
};
