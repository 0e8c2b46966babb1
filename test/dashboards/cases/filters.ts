import { expect, test } from 'vitest';
import { FILTERS } from '../../../model/dashboard.js';
import { nativeAttributes } from '../../../model/native-attributes.js';
import type { TestCollector } from '../../support/collector.js';
import { agent, chat, span, T0, tool, traces } from '../../support/otlp.js';
import { ask, expand } from '../plugin.js';
import { HOUR, variables } from '../queries.js';
import { draw } from '../shapes.js';

const AT = -2000 * HOUR;
const RANGE = { from: T0 + AT - HOUR, to: T0 + AT + HOUR };
const AWKWARD = `O'Neil's "desk", (a+b) {x} 100% $__toTime_ms é C:\\dir\\`;

function runNamed(name: string) {
  const own = nativeAttributes({ runId: name, version: name });
  const part = (id: string, attributes: Record<string, unknown>, parent?: string) =>
    span({ trace: name, id, parent, at: AT, attributes });
  return traces(
    [
      part('root', { ...agent(name), ...own }),
      part('call', chat(10, 2, { 'gen_ai.request.model': name }), 'root'),
      part('tool', tool('search'), 'root'),
    ],
    { 'service.name': name, 'deployment.environment.name': name },
  );
}

export function filterCases(collector: TestCollector) {
  const chosen = { ...Object.fromEntries(FILTERS.map((name) => [name, AWKWARD])), tenant: 'default' };

  test('a value with quotes, commas, macros and backslashes selects its run in every panel', async () => {
    await collector.send(runNamed(AWKWARD), runNamed('plain'));
    const view = { ...RANGE, variables: { ...chosen, run_id: AWKWARD } };
    for (const name of FILTERS) {
      const { rows } = await ask(collector, expand(variables[name], view));
      expect(rows, name).toContainEqual({ choice: chosen[name as 'tenant'] });
    }
    expect(await draw(collector, view)).toMatchObject({
      'overview/recent': [{ run_id: AWKWARD }],
      'cost/by-model': [{ model: AWKWARD, input_tokens: 10 }],
      'tools/tools': [{ tool: 'search', calls: 1 }],
      'run/waterfall': [{}, {}, {}],
    });
  });

  test.for(FILTERS)('%s narrows by itself, in Grafana and in the portal', async (name) => {
    const runs = name === 'tenant' ? 0 : 1;
    const drawn = await draw(
      collector,
      { ...RANGE, variables: { [name]: AWKWARD } },
      /^(overview\/|tools\/\w+-)totals/,
    );
    expect(Object.values(drawn).map(([row]) => row.runs ?? row.calls)).toEqual([runs, runs, runs]);
    const query = new URLSearchParams({ from: `${RANGE.from}`, to: `${RANGE.to}`, [name]: AWKWARD });
    expect((await collector.api(`/dashboards/overview/panels/totals?${query}`)).rows[0][0]).toBe(runs);
  });
}
