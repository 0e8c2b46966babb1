import type { ReactNode } from 'react';
import type { StepDetail } from '../../model/api/run-detail.js';
import { hasUsage } from '../../model/facts.js';
import { formatCost, formatCount, formatNumber, totalTokens } from '../../model/format.js';
import { tokensByKind } from '../../model/usage.js';
import { subtree, usageOf, useRun } from '../run/run-view.js';
import { formatCostLike } from '../text/format.js';
import { Figures, Section, Swatch } from '../ui/facts.js';

const KINDS = {
  input: ['Input', 'blue'],
  cacheRead: ['Cache read', 'cyan'],
  cacheWrite: ['Cache write', 'amber'],
  output: ['Output', 'violet'],
  reasoning: ['Reasoning', 'pink'],
} as const;

const COST_SOURCES = {
  reported: 'as the runtime reported it',
  custom: 'at your own prices',
  registry: 'at list prices',
};

/** What an agent, or a call that delegates, spent in all. For the run's root, the page's heading already says so. */
export function WorkBelow({ spanId }: { spanId: string }): ReactNode {
  const { detail, stepOf } = useRun();
  const rows = subtree(detail.steps, stepOf(spanId) ?? 0);
  const usage = usageOf(rows);
  if (rows.length === 1 || rows.length === detail.steps.length || totalTokens(usage) === undefined) return null;
  const unpriced = rows.filter((row) => row.usage && row.usage.costUsd === undefined).length;
  return (
    <Figures
      figures={[
        ['Spans below', formatNumber(rows.length - 1)],
        ['Tokens in all', formatCount(totalTokens(usage))],
        ['Cost in all', formatCost(usage.costUsd, unpriced)],
      ]}
    />
  );
}

export function UsageSection({ step: { facts, usage: counted, costByKind } }: { step: StepDetail }): ReactNode {
  if (!hasUsage(facts)) return facts.finishReason && <Figures figures={[['Finish reason', facts.finishReason]]} />;
  const tokens = tokensByKind(facts);
  const kinds = (Object.keys(KINDS) as (keyof typeof KINDS)[]).filter((kind) => tokens[kind]);
  const typical = (facts.costUsd ?? 0) / 5;
  const source = facts.costSource ? COST_SOURCES[facts.costSource] : counted && 'no price is known';
  return (
    <Section title="Tokens and cost" aside={facts.finishReason && `finish reason: ${facts.finishReason}`}>
      {kinds.length > 0 && (
        <span className="meter">
          {kinds.map((kind) => (
            <span key={kind} style={{ flex: tokens[kind], background: `var(--${KINDS[kind][1]})` }} />
          ))}
        </span>
      )}
      <div className="usage">
        {kinds.map((kind) => (
          <div key={kind}>
            <span className="row soft">
              <Swatch hue={KINDS[kind][1]} /> {KINDS[kind][0]}
            </span>
            <span className="number">{formatNumber(tokens[kind])}</span>
            <span className="number soft">{costByKind && formatCostLike(costByKind[kind], typical)}</span>
          </div>
        ))}
        <div>
          <span>
            <strong>Total</strong> <span className="faint small">{source}</span>
          </span>
          <strong className="number">
            {kinds.length > 0 && formatNumber(kinds.reduce((sum, kind) => sum + tokens[kind], 0))}
          </strong>
          <strong className="number">{formatCostLike(facts.costUsd, typical)}</strong>
        </div>
      </div>
      {!counted && (
        <p className="faint small">Other spans report the same usage, so this adds nothing to the run’s total.</p>
      )}
    </Section>
  );
}
