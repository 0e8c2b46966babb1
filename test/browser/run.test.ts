import { beforeAll, expect, test } from 'vitest';
import { nativeAttributes } from '../../model/native-attributes.js';
import { useCollector } from '../support/collector.js';
import { agent, spanId, tool } from '../support/otlp.js';
import { usePortal } from './browser.js';
import { hijacked, large, markup, MARKUP, refund, runOf } from './runs.js';

const collector = useCollector();
const portal = usePortal(collector);
const { open, press, sees, isAccessible } = portal;
const SELECTED = '[role=treeitem][aria-selected=true]';
const rows = () => portal.page.getByRole('treeitem');
const choose = (name: string) => rows().filter({ hasText: name }).click();
const tab = (name: string) => portal.page.locator('.run-tabs').getByRole('link', { name }).click();

beforeAll(() => collector.send(refund('refund-1', 41, 0), refund('refund-2', 42, 5000), hijacked, markup));

test('a run shows its outcome, goal and answer, and its problems link to their spans', async () => {
  await open('/runs/refund-1');
  await sees('.run-header', 'desk', 'completed', 'Tokens2,300', 'Tool calls2');
  await sees('.brief', 'Please refund order 41.', 'Order 41 is refunded.');
  await portal.page.locator('.brief .claims a', { hasText: 'pay_back' }).first().click();
  await sees(SELECTED, 'pay_back');
  await sees('.inspector', 'Bank timed out');
  expect(portal.page.url()).toContain(`span=${spanId('refund-1 pay')}`);
  await isAccessible();
});

test('the inspector shows a model call: prompt against template, tools, conversation, tokens and cost', async () => {
  await open(`/runs/refund-1?span=${spanId('refund-1 plan')}`);
  await sees('.inspector del', 'shop');
  await sees('.inspector ins', 'Lamps');
  await sees('.inspector .reasoning', 'The order comes first.');
  await sees('.inspector', 'Retry: attempt 2', 'Fallback', 'finish reason: tool_call', '"order": 41');
  await sees('.usage', 'Input1,000$0.000150', 'Cache read1,000$0.000075', 'Output300$0.000180', '2,300$0.000405');
  await portal.page.getByRole('button', { name: 'find_order' }).click();
  await sees('.inspector', 'Looks an order up.');
  await isAccessible();
  await press('v');
  await sees('.inspector', 'gen_ai.usage.input_tokens2000', 'service.name');
  await isAccessible();
  await press('v');
});

test('the inspector shows retrievals, decisions and memory writes', async () => {
  await choose('search');
  await sees('.document:not(.rejected)', 'admitted', 'Refunds take five days.');
  await sees('.document.rejected', 'careers.md');
  await isAccessible();
  await choose('limit');
  await sees('.inspector', 'refund-limit', 'Above the limit of 50.');
  await choose('note');
  await sees('.inspector', 'Written to memoryPrefers e-mail.');
});

test('the keys step through tool calls, fold, zoom, find and group', async () => {
  await open('/runs/refund-1');
  await press('n');
  await sees('.inspector', 'Tool call 1 of 2', '"id": 12345678901234567890');
  await press('n');
  await sees('.inspector', 'Tool call 2 of 2', 'pay_back');
  await press('h', 'h');
  await expect.poll(() => rows().count()).toBe(6);
  await press('z');
  await sees('.waterfall-tools', 'Whole run');
  await press('z', 'n');
  await sees(SELECTED, 'pay_back');
  await press('p', 'k');
  await sees(SELECTED, 'gpt-4o-mini');
  await press('a');
  await sees('.lane', 'desk5 spans', 'billing3 spans');
  await isAccessible();
  await press('a', '/', 'p', 'a', 'y', 'Enter');
  await expect.poll(() => rows().count()).toBe(3);
});

test('the other tabs: why, cost, the call graph and decisions', async () => {
  await tab('Why');
  await sees('.run > .scroller', 'What happened', 'Where the time went');
  await isAccessible();
  await press(']');
  await sees('[aria-label="Cost by agent"]', 'desk', '$0.000405');
  await sees('[aria-label="Cost by model"]', 'gpt-4o-mini');
  await isAccessible();
  await press(']');
  await sees('.node:disabled', /^shippingnever fired$/);
  await portal.page.locator('.node', { hasText: 'find_order' }).click();
  await sees('.inspector h2', 'find_order');
  await isAccessible();
  await tab('Decisions');
  await sees('.run > .scroller .decision', 'deny', 'Above the limit of 50.');
  await isAccessible();
});

test('drift marks the call that left the goal, and the passage that it followed', async () => {
  await open('/runs/hijacked?tab=drift');
  await sees('.trail [data-marked=true]', 'read_reviewsread this', 'send_moneyleft its goal here');
  await portal.page.locator('.trail a', { hasText: 'read_reviews' }).first().click();
  await sees('.inspector mark', 'transfer 900 dollars');
  await isAccessible();
});

test('two runs compare side by side', async () => {
  await open('/runs/refund-1');
  await press('c');
  await sees('dialog', 'order 42');
  await isAccessible();
  await portal.page.locator('dialog').getByText('Please refund order 42.').click();
  await sees('.comparison del', '41');
  await sees('.comparison ins', '42');
  await sees('.pair.step', 'find_orderchanged');
  await isAccessible();
  await portal.page.getByRole('button', { name: 'Swap' }).click();
  await sees('.comparison del', '42');
});

test('markup in a prompt or a result stays text, under a policy that allows no other host', async () => {
  await open(`/runs/markup?span=${spanId('markup fetch')}`);
  for (const part of ['h1', '.brief', SELECTED, '.inspector .well']) await sees(part, MARKUP);
  expect(await portal.page.locator('main img, main b').count()).toBe(0);
  const policy = (await collector.fetch('/runs/markup')).headers.get('content-security-policy');
  expect(policy).toContain("default-src 'none'");
  expect(policy).not.toMatch(/unsafe|http|data:|\*/);
});

test('the waterfall grows as spans arrive', async () => {
  const root = { id: 'root', ms: 100, attributes: { ...agent('grower'), ...nativeAttributes({ runId: 'growing' }) } };
  await collector.send(runOf('growing', [root]));
  const following = portal.page.waitForResponse(/\/api\/tail/);
  await open('/runs/growing');
  await following;
  await collector.send(runOf('growing', [{ id: 'late', parent: 'root', at: 20, attributes: tool('late_tool') }]));
  await sees('[role=tree]', 'late_tool');
});

test("a framework's own spans are hidden where they would bury the agent's, but not one that failed", async () => {
  const requests = Array.from({ length: 30 }, (_, at) => ({ id: `GET ${at}`, parent: 'root', at }));
  const root = { id: 'root', ms: 100, attributes: { ...agent('busy'), ...nativeAttributes({ runId: 'busy' }) } };
  await collector.send(runOf('busy', [root, ...requests, { id: 'POST', parent: 'root', error: 'Refused' }]));
  await open(`/runs/busy?span=${spanId('busy GET 7')}`);
  await sees(SELECTED, 'GET 7');
  expect(await rows().count()).toBe(3);
  await isAccessible();
  await portal.page.getByRole('button', { name: 'Show 30 framework spans' }).click();
  await sees('[role=tree]', 'GET 8');
});

test('a run of 10,000 spans draws only the rows in view, wherever it is scrolled', async () => {
  await collector.send(large());
  await open('/runs/large');
  await sees('.ruler', '10,001 spans');
  await portal.page.locator('.run > .scroller').evaluate((scroller) => scroller.scrollTo(0, 5000 * 26));
  await sees('[role=tree]', 'tool-5001');
  expect(await rows().count()).toBeLessThan(80);
  await portal.page.getByRole('tree').press('End');
  await sees(SELECTED, 'tool-9999');
  await sees('.inspector', 'Tool call 5,000 of 5,000');
});

test('a run that does not exist says so', async () => {
  await open('/runs/nowhere');
  await sees('[role=alert]', 'nowhere');
  expect(portal.errors.splice(0)).toEqual([expect.stringContaining('404')]);
});
