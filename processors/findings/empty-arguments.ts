import type { Finding, Run } from '../../model/run.js';
import { actorOf, times } from '../../model/step-names.js';
import { hasFailed } from '../../model/step-tree.js';
import { alike, type Texts } from './rule.js';
import { toolLists } from './tool-lists.js';

/** Some tools take no arguments. Its schema says whether one does; without that, how its other calls went. */
export function emptyArguments({ toolCalls, tree }: Run, texts: Texts): Finding[] {
  const empty = toolCalls.filter(({ inputLength }) => inputLength === 0);
  if (empty.length === 0) return [];
  const offered = [...toolLists(tree.steps, texts).values()].flatMap(({ tools }) => tools);
  const schemas = new Map(offered.map(({ name, parameters }) => [name, parameters as { required?: unknown } | null]));
  const givenArguments = new Set(toolCalls.filter(({ inputLength }) => inputLength).map(({ tool }) => tool));

  return alike(empty).flatMap((calls): Finding | [] => {
    const [step] = calls;
    const schema = schemas.get(step.tool ?? '');
    const needsSome = schema
      ? Array.isArray(schema.required) && schema.required.length > 0
      : calls.some(hasFailed) || givenArguments.has(step.tool);
    if (!needsSome) return [];
    const message = `${actorOf(step)} called ${step.tool}${times(calls.length)} with empty arguments.`;
    return { type: 'empty_arguments', step, message };
  });
}
