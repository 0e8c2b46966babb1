import { graphlib, layout } from '@dagrejs/dagre';
import type { CallGraph } from '../../model/api/run-detail.js';
import { formatDuration, plural } from '../../model/format.js';

/** Beyond these, a graph is slow to lay out and too tangled to read. */
const MOST_AGENTS = 40;
const MOST_EDGES = 120;
const MOST_TOOLS = 80;
const SIZES = { agent: { width: 184, height: 52 }, tool: { width: 184, height: 26 } };

export interface GraphNode {
  agent: string;
  tool?: string;
  fired: boolean;
  failed: number;
  note: string;
  x: number;
  y: number;
  width: number;
  height: number;
}

interface Point {
  x: number;
  y: number;
}

export interface GraphLayout {
  width: number;
  height: number;
  nodes: GraphNode[];
  edges: { path: string; fired: boolean; toAgent: boolean }[];
  /** Agents, tools and calls between agents that are not drawn. */
  omitted: number;
}

/** Level at both ends of each stretch. */
function curveThrough([first, ...rest]: Point[]): string {
  const stretches = rest.map((to, index) => {
    const from = rest[index - 1] ?? first;
    const middle = (from.x + to.x) / 2;
    return `C${middle},${from.y} ${middle},${to.y} ${to.x},${to.y}`;
  });
  return `M${first.x},${first.y}${stretches.join('')}`;
}

export function layOut({ nodes, edges }: CallGraph): GraphLayout {
  const graph = new graphlib.Graph().setGraph({ rankdir: 'LR', nodesep: 8, ranksep: 56, marginx: 20, marginy: 20 });
  const agents = nodes.slice(0, MOST_AGENTS);
  const idOf = new Map(agents.map(({ agent }, index) => [agent, `agent ${index}`]));
  const toolsEach = Math.max(2, Math.floor(MOST_TOOLS / agents.length));
  let omitted = nodes.length - agents.length;
  for (const { agent, fired, turns, failed, durationMs, tools } of agents) {
    const id = idOf.get(agent)!;
    const work = turns ? `${plural(turns, 'turn')} · ${formatDuration(durationMs)}` : '';
    graph.setNode(id, { ...SIZES.agent, agent, fired, failed, note: fired ? work : 'never fired' });
    tools.slice(0, toolsEach).forEach(({ tool, calls, failed }, index) => {
      graph.setNode(`${id} ${index}`, { ...SIZES.tool, agent, tool, fired, failed, note: `× ${calls}` });
      graph.setEdge(id, `${id} ${index}`, { fired, toAgent: false });
    });
    omitted += Math.max(tools.length - toolsEach, 0);
  }
  const calls = edges.filter(({ from, to }) => idOf.has(from) && idOf.has(to));
  for (const { from, to, calls: count } of calls.slice(0, MOST_EDGES)) {
    graph.setEdge(idOf.get(from)!, idOf.get(to)!, { fired: count > 0, toAgent: true });
  }
  layout(graph);

  return {
    width: graph.graph().width,
    height: graph.graph().height,
    omitted: omitted + Math.max(calls.length - MOST_EDGES, 0),
    nodes: graph.nodes().map((id) => graph.node(id) as GraphNode),
    edges: graph.edges().map((edge) => {
      const [from, to] = [graph.node(edge.v), graph.node(edge.w)] as GraphNode[];
      const { points, fired, toAgent } = graph.edge(edge);
      const side = Math.sign(to.x - from.x) / 2;
      const ends = [from.x + side * from.width, to.x - side * to.width];
      const between = points.length > 3 ? points.slice(2, -2) : [];
      return { fired, toAgent, path: curveThrough([{ x: ends[0], y: from.y }, ...between, { x: ends[1], y: to.y }]) };
    }),
  };
}
