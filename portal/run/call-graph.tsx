import { useMemo, type ReactNode } from 'react';
import { formatCost, formatNumber } from '../../model/format.js';
import { KindIcon } from '../ui/badge.js';
import { Notice } from '../ui/notice.js';
import { layOut, type GraphNode } from './graph-layout.js';
import { inTimeOrder, useRun } from './run-view.js';

/** Each click selects the next of its calls. */
function Node({ node }: { node: GraphNode }): ReactNode {
  const { detail, selected, select } = useRun();
  const { agent, tool, fired, failed, note, x, y, width, height } = node;
  const calls = useMemo(() => {
    const own = (test: (row: (typeof detail.steps)[0]) => boolean): number[] =>
      inTimeOrder(detail.steps, (row) => (row.agent ?? '') === agent && test(row));
    if (tool !== undefined) return own((row) => row.kind === 'tool' && (row.tool ?? row.name) === tool);
    const turns = own((row) => row.kind === 'agent');
    return turns.length ? turns : own(() => true);
  }, [detail.steps, agent, tool]);
  const cost = tool === undefined ? detail.byAgent.find(({ name }) => name === agent)?.usage.costUsd : undefined;
  const label = tool ?? (agent || detail.run.name);
  return (
    <button
      type="button"
      className={tool === undefined ? 'node agent' : 'node tool'}
      title={failed ? `${label}: ${formatNumber(failed)} failed` : label}
      disabled={!fired || calls.length === 0}
      aria-current={calls.includes(selected)}
      style={{ left: x - width / 2, top: y - height / 2, width, height }}
      onClick={() => select(calls[(calls.indexOf(selected) + 1) % calls.length])}
    >
      <span className="row">
        <KindIcon kind={tool === undefined ? 'agent' : 'tool'} failed={failed > 0} />
        <span className="clip">{label}</span>
      </span>
      <span className="faint small">{[note, cost !== undefined && formatCost(cost)].filter(Boolean).join(' · ')}</span>
    </button>
  );
}

export function CallGraph(): ReactNode {
  const { graph } = useRun().detail;
  const drawing = useMemo(() => (graph.nodes.length ? layOut(graph) : undefined), [graph]);
  if (!drawing) return <Notice title="No call graph">This run names no agent and calls no tool.</Notice>;
  const { width, height, nodes, edges, omitted } = drawing;
  return (
    <div className="graph">
      <div style={{ width, height }}>
        <svg width={width} height={height} aria-hidden>
          <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
            <path d="M0,0L8,4L0,8z" />
          </marker>
          {edges.map(({ path, fired, toAgent }, index) => (
            <path key={index} d={path} data-fired={fired} markerEnd={toAgent ? 'url(#arrow)' : undefined} />
          ))}
        </svg>
        {nodes.map((node, index) => (
          <Node key={index} node={node} />
        ))}
      </div>
      {omitted > 0 && (
        <p className="padded faint">{formatNumber(omitted)} more agents, tools and calls are not drawn.</p>
      )}
    </div>
  );
}
