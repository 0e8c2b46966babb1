import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { messageOf } from '../../../model/errors.js';
import type { DeclaredAgent } from '../../../model/facts.js';
import type { Report } from '../report.js';
import { maybe, maybeText, problemOf } from '../values.js';

interface AgentNode {
  id: string;
  children?: AgentNode[];
}

const agentNode: z.ZodType<AgentNode> = z.lazy(() => z.object({ id: z.string(), children: maybe(z.array(agentNode)) }));
const topologyFile = z.object({
  metadata: z.object({ name: z.string(), version: maybeText }),
  agents: z.object({ root: agentNode }),
});
const workspaceFile = z.object({ metadata: z.object({ id: z.string(), name: maybeText }) });

export interface Topology {
  agents: DeclaredAgent[];
  version?: string;
  savedMs: number;
}

/** What a workspace's YAML files declare. */
export interface Definitions {
  id?: string;
  name?: string;
  topologies: Map<string, Topology>;
}

export function readDefinitions(root: string, report: Report): Definitions {
  const read = <T extends z.ZodType>(file: string, schema: T): z.output<T> | undefined => {
    try {
      return schema.parse(parse(readFileSync(join(root, file), 'utf8'), { merge: true }));
    } catch (error) {
      const reason = error instanceof z.ZodError ? problemOf(error) : messageOf(error).split('\n')[0];
      report.note(`${file} was passed over: ${reason}`);
      return undefined;
    }
  };
  const folder = join(root, 'topologies');
  const files = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  const topologies = new Map<string, Topology>();
  for (const file of files.filter((name) => /\.ya?ml$/.test(name)).sort()) {
    const topology = read(join('topologies', file), topologyFile);
    if (!topology) continue;
    const { name, version } = topology.metadata;
    topologies.set(name, {
      agents: declared(topology.agents.root),
      version,
      savedMs: statSync(join(folder, file)).mtimeMs,
    });
  }
  const workspace = existsSync(join(root, 'workspace.yaml')) ? read('workspace.yaml', workspaceFile) : undefined;
  return { ...workspace?.metadata, topologies };
}

function declared({ id, children = [] }: AgentNode, parent?: string): DeclaredAgent[] {
  return [{ agent: id, parent }, ...children.flatMap((child) => declared(child, id))];
}
