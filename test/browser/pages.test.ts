import { expect, test } from 'vitest';
import { spanwake, useCollector } from '../support/collector.js';
import { agent, T0, tool } from '../support/otlp.js';
import { usePortal } from './browser.js';
import { hijacked, refund, runOf } from './runs.js';

const collector = useCollector();
const portal = usePortal(collector);
const { open, press, sees, isAccessible } = portal;
const rowCount = () => expect.poll(() => portal.page.locator('tbody tr').count(), { timeout: 60_000 });

test('with no runs it shows how to connect, and the first run appears by itself', async () => {
  await open('/');
  await sees('main', 'Connect a runtime', `OTEL_EXPORTER_OTLP_ENDPOINT=${collector.url}`);
  await isAccessible();
  await collector.send(refund('refund-1', 41, 0), refund('refund-2', 42, 5000), hijacked);
  await rowCount().toBe(3);
  await isAccessible();
});

test('filters and search narrow the list, and are kept in the URL', async () => {
  await portal.page.getByRole('button', { name: 'With issues' }).click();
  await rowCount().toBe(2);
  await press('/', '4', '2', 'Enter');
  await rowCount().toBe(1);
  await portal.page.reload();
  await sees('tbody', /^desk.*order 42[^\n]*$/);
  await portal.page.getByLabel('Outcome').selectOption('cancelled');
  await portal.page.getByRole('button', { name: 'Clear the filters' }).click();
  await rowCount().toBe(3);
  await press('j', 'Enter');
  await sees('.brief', 'order 42');
});

test('a session lists its turns in order', async () => {
  await press('g', 's');
  await sees('tbody', 'chat/7 100%');
  await isAccessible();
  await press('j', 'Enter');
  await sees('.turn', /Turn 1.*order 41.*\nTurn 2.*order 42/);
  await portal.page.reload();
  await sees('h1', 'chat/7 100%');
  await isAccessible();
});

test('the audit lists decisions and drift checks, newest first', async () => {
  await press('g', 'a');
  await sees('tbody', 'refund-limit', 'Above the limit of 50.', 'drifted');
  const times = await portal.page.locator('tbody td:first-child').allTextContents();
  expect(times).toEqual(times.toSorted().reverse());
  await isAccessible();
  await portal.page.getByLabel('Verdict').selectOption('deny');
  await rowCount().toBe(2);
  await press('j', 'Enter');
  await sees('.inspector', 'refund-limit');
});

test('every dashboard draws every panel', async () => {
  await open('/dashboards');
  await portal.page.getByRole('link', { name: 'Show that day' }).click();
  await sees('.stats', 'Runs3');
  for (const { title, panels } of await collector.api('/dashboards')) {
    await portal.page.getByLabel('Dashboards').getByRole('link', { name: title }).click();
    await sees('h1', title);
    await isAccessible();
    expect(await portal.page.locator('.panel').count()).toBe(panels.length);
    expect(await portal.page.getByRole('alert').allTextContents()).toEqual([]);
  }
});

test('a dashboard takes a filter, and a drag across a chart sets its range', async () => {
  await open(`/dashboards?since=${T0 - 60_000}&until=${T0 + 60_000}`);
  await portal.page.getByRole('combobox', { name: 'Run name' }).selectOption('desk');
  await sees('.stats', 'Runs2');
  await portal.settled();
  const plot = portal.page.locator('.u-over').first();
  await plot.dragTo(plot, { sourcePosition: { x: 10, y: 40 }, targetPosition: { x: 100, y: 40 }, steps: 3 });
  await sees('.stats', 'Runs0');
  await portal.page.goBack();
  await sees('.stats', 'Runs2');
});

test('the theme switches and is remembered, and ? lists the keys', async () => {
  await open('/runs');
  await press('t');
  await open('/runs');
  expect(await portal.page.locator('html').getAttribute('data-theme')).toBe('dark');
  await press('?');
  await sees('dialog', 'Next or previous tool call');
  await isAccessible();
  await press('Escape');
  await portal.page.locator('dialog').waitFor({ state: 'detached' });
});

test("once there are keys it asks for one, and shows only that key's tenant", async () => {
  const { page } = portal;
  const added = await spanwake(['keys', 'add', '--tenant', 'acme', '--data', collector.data]);
  collector.key = added.stdout.trim();
  await collector.send(runOf('acme', [{ id: 'root', ms: 100, attributes: agent('acme-agent') }]));
  await open('/runs');
  await page.getByLabel('Key', { exact: true }).fill('not a key');
  await press('Enter');
  await sees('[role=alert]', 'does not know this key');
  await isAccessible();
  await page.getByLabel('Key', { exact: true }).fill(` ${collector.key} `);
  await press('Enter');
  await sees('tbody', 'acme-agent');
  await rowCount().toBe(1);

  const following = page.waitForResponse(/\/api\/tail/);
  await press('j', 'Enter');
  expect((await following).status()).toBe(200);
  await collector.send(runOf('acme', [{ id: 'late', parent: 'root', at: 20, attributes: tool('late_tool') }]));
  await sees('[role=tree]', 'late_tool');
  await page.reload();
  await sees('h1', 'acme-agent');

  await page.getByRole('button', { name: 'Sign out' }).click();
  await sees('h1', 'Sign in');
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(collector.key);
  expect(portal.errors.splice(0).filter((error) => !error.includes('401'))).toEqual([]);
});
