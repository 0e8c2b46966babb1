import { expect, test } from 'vitest';
import { recording } from '../../import/support.js';
import { REFUND } from '../../interop/swarmkit/script.js';
import { analyse } from '../../support/analyse.js';
import type { TestCollector } from '../../support/collector.js';
import { targets } from '../queries.js';
import { draw, sumOf } from '../shapes.js';

const PANELS = /^(drift\/|governance\/|cost\/(totals|compression)|overview\/totals|tools\/unused|run\/)/;

export function swarmkitCases(collector: TestCollector) {
  /** Sends a recording, and draws its panels before and after its workspace is imported. */
  async function beforeAndAfter(name: string) {
    const { traces, metrics, workspace } = recording(name);
    const { runs } = analyse(traces);
    const start = Math.floor(runs[0].startMs);
    const chosen = { service: runs[0].service, run_id: runs.find((run) => run.name === 'refunds')!.runId };
    // The two recordings were made seconds apart, so each goes to a tenant of its own.
    const key = await collector.cli('keys', 'add', '--tenant', name, '--data', collector.data);
    collector.key = key.stdout.trim();
    const view = {
      from: start - 60_000,
      to: start + 120_000,
      variables: { ...chosen, tenant: name },
    };
    try {
      await collector.send(...traces, ...metrics);
      const before = await draw(collector, view, PANELS);
      expect((await collector.cli('import', workspace)).code).toBe(0);
      await collector.flush();
      return { before, after: await draw(collector, view, PANELS), runs };
    } finally {
      collector.key = undefined;
      await collector.cli('keys', 'clear', '--data', collector.data);
    }
  }

  test('`swarmkit serve` fills drift and governance from its metrics, and an import counts nothing twice', async () => {
    const { before, after, runs } = await beforeAndAfter('swarmkit-serve');
    for (const drawn of [before, after]) {
      expect(drawn['overview/totals']).toMatchObject([{ runs: 5 }]);
      expect(drawn['cost/totals']).toMatchObject([{ input_tokens: sumOf(runs, (run) => run.usage.inputTokens) }]);
      expect(drawn['drift/runtime-totals']).toEqual([{ answers: 5, breaches: 1 }]);
      expect(drawn['drift/runtime-agents'][0]).toMatchObject({ agent: 'policy-advisor', answers: 1, breaches: 1 });
      expect(drawn['governance/approvals']).toMatchObject([{ approvals: 1 }]);
      expect(drawn['cost/compression']).toMatchObject([{ tool: 'find-order', characters_saved: 99 }]);
    }
    // The denial is in a span and in a metric.
    expect(before['governance/totals']).toMatchObject([{ allow: 14, deny: 1, escalate: 0 }]);
    expect(before['drift/totals']).toMatchObject([{ scored_runs: 0, not_scorable: 1 }]);
    // Only the workspace has the gate that failed and passed, the approval, and the run that waits.
    expect(after['governance/totals']).toMatchObject([{ allow: 16, deny: 2, escalate: 1 }]);
    expect(after['governance/waiting']).toMatchObject([{ run_id: recording('swarmkit-serve').result().waiting }]);
    expect(after['drift/worst'][0]).toMatchObject({ agent: 'policy-advisor', evidence: REFUND.advisorAnswer });
    expect(after['tools/unused']).toEqual([]);
    expect(new Set(after['run/waterfall'].map(({ traceID }) => traceID)).size).toBe(1);
  });

  test('`swarmkit run` leaves those panels empty, and they name the import that fills them', async () => {
    const { before, after } = await beforeAndAfter('swarmkit-run');
    for (const name of ['drift/runtime-agents', 'drift/worst', 'run/drift']) {
      expect(before[name], name).toEqual([]);
      expect(targets.find((target) => target.name === name)!.panel.empty).toContain('spanwake import --follow');
      expect(after[name].length, name).toBeGreaterThan(0);
    }
    expect(before['governance/totals']).toMatchObject([{ allow: 0, deny: 1 }]);
    expect(after['governance/totals']).toMatchObject([{ allow: 2, deny: 2 }]);
    expect(after['overview/totals']).toMatchObject([{ runs: 1 }]);
  });
}
