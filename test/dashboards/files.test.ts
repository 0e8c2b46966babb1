import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dashboardFiles } from '../../dashboards/render/dashboards.js';
import { generatedFiles } from '../../scripts/generated.js';
import { typeErrors } from './grafana-types.js';
import { dashboards, rules, targets } from './queries.js';

const variablesOf = (dashboard: any): string[] => (dashboard.templating.list ?? []).map(({ name }: any) => name);
const byUid = (uid: string) => dashboards.find((dashboard) => dashboard.uid === uid);

function expectTarget(url: string) {
  const target = byUid(/d\/([\w-]+)\?/.exec(url)![1]);
  expect(target, url).toBeDefined();
  const passed = [...url.matchAll(/var-(\w+)=|\$\{(\w+):queryparam\}/g)].map(([, set, carried]) => set ?? carried);
  expect(variablesOf(target), url).toEqual(expect.arrayContaining(passed));
}

test('the generated files are up to date: if not, run `npm run generate`', () => {
  for (const [path, content] of generatedFiles()) expect(readFileSync(path, 'utf8'), path).toBe(content);
  const committed = readdirSync(join(import.meta.dirname, '../../dashboards/grafana'));
  expect(committed.sort()).toEqual(Object.keys(dashboardFiles()).sort());
});

test("the JSON fits Grafana's published types, which would catch a wrong option", () => {
  const wrong = structuredClone(dashboards[0]);
  wrong.panels[0].options.textMode = 'large';
  wrong.panels[1].colour = 'red';
  const errors = typeErrors([...dashboards, { ...wrong, uid: 'wrong' }], rules);
  expect(errors.filter((error) => !error.startsWith('wrong'))).toEqual([]);
  expect(errors.join()).toMatch(/colour[^]*large/);
});

test.for(dashboards)('the panels of $uid fill its grid, with no overlap and no hole', ({ panels }) => {
  const cells = panels.flatMap(({ gridPos: { x, y, w, h } }: any) => {
    expect(x + w).toBeLessThanOrEqual(24);
    return Array.from({ length: w * h }, (_, cell) => (y + Math.floor(cell / w)) * 24 + x + (cell % w));
  });
  expect(new Set(cells).size).toBe(cells.length);
  expect(Math.max(...cells)).toBe(cells.length - 1);
  expect(new Set(panels.map(({ id }: any) => id)).size).toBe(panels.length);
});

test.for(dashboards)('$uid has every variable that it uses, and its links lead somewhere', (dashboard) => {
  const used = [...JSON.stringify(dashboard).matchAll(/\$\{?([a-z]\w*)/g)].map(([, name]) => name);
  expect(variablesOf(dashboard)).toEqual(expect.arrayContaining(used));
  for (const { fieldConfig } of dashboard.panels) {
    const columns = fieldConfig.overrides.map(({ matcher }: any) => matcher.options);
    const properties = fieldConfig.overrides.flatMap((override: any) => override.properties);
    for (const { url } of properties.flatMap(({ id, value }: any) => (id === 'links' ? value : []))) {
      expectTarget(url);
      for (const [, field] of url.matchAll(/__data\.fields\.(\w+)/g)) expect(columns).toContain(field);
    }
  }
});

test('every dashboard about runs links down to one, and every panel says what an empty one means', () => {
  const linking = targets.filter(({ panel }) => panel.columns.some(({ link }) => link?.to === 'run'));
  expect(new Set(linking.map(({ name }) => name.split('/')[0]))).toEqual(
    new Set(['overview', 'drift', 'governance', 'cost', 'tools']),
  );
  for (const panel of dashboards.flatMap(({ panels }) => panels))
    expect(panel.fieldConfig.defaults.noValue).toMatch(/\.$/);
});

test.for(rules)('the alert $uid links to a panel, and names only labels that its query gives', (rule) => {
  expect(byUid(rule.dashboardUid).panels.map(({ id }: any) => id)).toContain(rule.panelId);
  expectTarget(rule.annotations.link);
  const [selected] = rule.data[0].model.rawSql.split('\nFROM');
  for (const [, label] of Object.values(rule.annotations)
    .join()
    .matchAll(/\.Labels "(\w+)"/g))
    expect(selected).toContain(label);
});
