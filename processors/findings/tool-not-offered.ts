import type { Finding, Run } from '../../model/run.js';
import type { Step } from '../../model/step.js';
import { actorOf } from '../../model/step-names.js';
import { hasFailed } from '../../model/step-tree.js';
import type { Texts } from './rule.js';
import { toolLists } from './tool-lists.js';

const MOST_READ = 4;
const FEW_TOOLS = 16;

/** Model calls that asked for a tool, after which none ran. Most runtimes make no span for a tool that does not exist. */
export function unansweredRequests(steps: Step[]): Step[] {
  const requests: Step[] = [];
  let asking: Step | undefined;
  for (const step of steps) {
    if (step.kind === 'tool') asking = undefined;
    if (step.kind !== 'model' || step.parent?.kind === 'model') continue;
    if (asking && asking.agent === step.agent && requests.push(asking) === MOST_READ) break;
    asking = step.finishReason === 'tool_call' && step.toolsHash !== undefined && step.outputLength ? step : undefined;
  }
  return requests;
}

export function toolNotOffered(run: Run, texts: Texts): Finding[] {
  if (run.offeredTools.length === 0) return [];
  const [calls, requests] = [unofferedCalls(run, texts), unansweredRequests(run.tree.steps)];
  if (calls.length + requests.length === 0) return [];
  const findings = new Map<string, Finding>();
  const report = (step: Step, tool: string): void => {
    const message = `${actorOf(step)} called ${tool}, which is not among the tools that it was offered.`;
    if (!findings.has(message)) findings.set(message, { type: 'tool_not_offered', step, message });
  };
  for (const step of calls) report(step, step.tool ?? step.name);
  for (const step of requests) {
    const { tools, outputMessages } = texts.of(step);
    if (tools.length === 0 || texts.isCut(step)) continue;
    const offered = new Set(tools.map(({ name }) => name));
    for (const part of outputMessages.flatMap(({ parts }) => parts))
      if (part.type === 'tool_call' && part.name && !offered.has(part.name)) report(step, part.name);
  }
  return [...findings.values()];
}

function unofferedCalls({ offeredTools, toolCalls, tree }: Run, texts: Texts): Step[] {
  // For the usual few tools, a search costs less than making a set.
  const offered = offeredTools.length > FEW_TOOLS ? new Set(offeredTools) : undefined;
  const isOffered = (tool: string): boolean => offered?.has(tool) ?? offeredTools.includes(tool);
  // A tool that another tool calls is the program's choice, not the model's.
  const unknown = toolCalls.filter(({ tool = '', parent }) => !isOffered(tool) && parent?.kind !== 'tool');
  if (unknown.length === 0) return [];

  const suspects = new Set(unknown);
  const lists = [...toolLists(tree.steps, texts)].filter(([, list]) => list.tools.length && !texts.isCut(list.step));
  const wholeLists = new Set<number | undefined>(lists.map(([hash]) => hash));
  const lastCalls = new Map<string | undefined, Step>();
  return tree.steps.filter((step) => {
    if (step.kind === 'model') lastCalls.set(step.agent, step);
    const call = suspects.has(step) ? lastCalls.get(step.agent) : undefined;
    if (!call || !wholeLists.has(call.toolsHash)) return false;
    // So is one that nothing shows the model to have asked for.
    return step.toolCallId !== undefined || hasFailed(step) || call.finishReason !== 'stop';
  });
}
