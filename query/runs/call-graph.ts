import type { CallGraph } from '../../model/api/run-detail.js';
import type { Run } from '../../model/run.js';
import type { Step } from '../../model/step.js';
import { groupBy } from '../../model/group-by.js';

/** Agents with their tools, and who called whom. Declared agents are there whether or not they ran. */
export function callGraph({ tree, agents, declaredAgents, turns, toolCalls }: Run): CallGraph {
  const turnsOf = groupBy(turns, (step) => step.agent ?? '');
  const toolCallsOf = groupBy(toolCalls, (step) => step.agent ?? '');
  const fired = new Set([...agents, ...toolCallsOf.keys()]);
  const declared = declaredAgents.flatMap(({ agent, parent }) => (parent ? [parent, agent] : agent));
  const nodes = [...new Set([...fired, ...declared])].map((agent) => {
    const { calls, ...work } = tally(turnsOf.get(agent) ?? []);
    const tools = [...groupBy(toolCallsOf.get(agent) ?? [], (step) => step.tool ?? step.name)]
      .map(([tool, steps]) => ({ tool, ...tally(steps) }))
      .sort((a, b) => b.calls - a.calls);
    return { agent, fired: fired.has(agent), turns: calls, ...work, tools };
  });

  const edges = new Map<string, CallGraph['edges'][number]>();
  const addEdge = (from: string | undefined, to: string | undefined, calls: number): void => {
    if (!from || !to || from === to) return;
    const key = `${from}\0${to}`;
    edges.set(key, { from, to, calls: calls + (edges.get(key)?.calls ?? 0) });
  };
  for (const step of tree.steps) addEdge(step.parent?.agent, step.agent, 1);
  for (const { agent, parent } of declaredAgents) addEdge(parent, agent, 0);
  return { nodes, edges: [...edges.values()] };
}

function tally(steps: Step[]): { calls: number; failed: number; durationMs: number } {
  return {
    calls: steps.length,
    failed: steps.filter((step) => step.status === 'error').length,
    durationMs: steps.reduce((sum, step) => sum + step.durationMs, 0),
  };
}
