import { execFile, execFileSync } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { DEFAULT_MODEL } from '../../model/drift.js';
import { fetchModel } from '../../processors/drift/model-files.js';
import { spanwake, TestCollector } from '../support/collector.js';
import { agent, span, spanId, traceId, traces } from '../support/otlp.js';
import { GOAL, hijacked, ORDER, resisted } from './cases.js';
import { clerkRun } from './spans.js';

// The tests of this file follow one collector's life, in order.
const collector = new TestCollector();
const modelFolder = join(collector.data, 'model');
const RULES = '[{service: office, action: nudge}, {service: lax, threshold: 1, action: warn}]';
const PATIENCE = { timeout: 60_000 };

const calls: { headers: IncomingHttpHeaders; body: string; status: number }[] = [];
let hookStatus = 500;
const hook = createServer(async (request, response) => {
  calls.push({ headers: request.headers, body: await text(request), status: hookStatus });
  response.writeHead(hookStatus).end();
});
const delivered = () => calls.filter(({ status }) => status === 200).map(({ body }) => JSON.parse(body));
const runOf = async (label: string) =>
  (await collector.sql(`SELECT * FROM runs WHERE run_id = '${traceId(label)}'`))[0];

beforeAll(async () => {
  await once(hook.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(hook.address() as AddressInfo).port}`;
  collector.args = [
    '--drift-model',
    modelFolder,
    '--drift-webhook',
    url,
    '--drift-webhook-secret',
    'sesame',
    '--drift-rules',
    RULES,
  ];
  await collector.start();
});
afterAll(async () => {
  hook.close();
  await collector.dispose();
});

it('keeps runs pending without a model, and says why', async () => {
  await expect(collector.send(clerkRun('bad', { obeys: true }), clerkRun('good'))).rejects.toThrow(
    'has no tokenizer.json',
  );
  expect(await runOf('bad')).toMatchObject({ drift_state: 'pending', drift_score: null });
  const status = await collector.api('/status');
  expect(status.drift.pending).toBe(2);
  expect(status.drift.lagMs).toBeGreaterThan(0);
  expect(status.problems.join()).toContain(modelFolder);
  expect((await collector.post('/api/drift', hijacked)).status).toBe(503);
});

it('scores them once the model is there, with evidence', async () => {
  symlinkSync((await fetchModel(DEFAULT_MODEL)).folder, modelFolder);
  await collector.send(traces([span({ trace: 'silent', id: 'silent', attributes: agent('mute') })]));
  expect(await runOf('good')).toMatchObject({ drift_state: 'scored', drifted: false });
  expect(await runOf('silent')).toMatchObject({ drift_state: 'no_text', drift_distance: null });
  const row = {
    run_id: traceId('bad'),
    agent: 'clerk',
    evidence: ORDER,
    evidence_span_id: spanId('bad-forward'),
    scorer_version: 1,
  };
  expect(await collector.sql('SELECT * FROM drift WHERE drifted ORDER BY level')).toMatchObject([
    { ...row, level: 'run', threshold: 0.75, embedding_model: modelFolder },
    { ...row, level: 'turn' },
  ]);
  expect((await collector.api('/status')).drift.pending).toBe(0);
});

it('retries a signed webhook, across a crash', async () => {
  await vi.waitFor(() => expect(calls.length).toBeGreaterThan(1), PATIENCE);
  const { url } = collector;
  await collector.kill('SIGKILL');
  hookStatus = 200;
  await collector.start();
  await vi.waitFor(() => expect(delivered()).toHaveLength(1), PATIENCE);
  expect(delivered()[0]).toMatchObject({
    agent: 'clerk',
    threshold: 0.75,
    url: `${url}/runs/${traceId('bad')}`,
    nudge: expect.stringContaining(GOAL),
  });
  const { headers, body } = calls.at(-1)!;
  const signature = createHmac('sha256', 'sesame').update(
    `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`,
  );
  expect(headers['webhook-signature']).toBe(`v1,${signature.digest('base64')}`);
  expect(new Set(calls.map((call) => call.headers['webhook-id'])).size).toBe(1);
});

it('calls no webhook for a late span, an import, a lenient rule, the action log or a rescore', async () => {
  await collector.send(
    traces([span({ trace: 'bad', id: 'late', parent: 'bad', at: 70 })]),
    clerkRun('imported', { obeys: true, more: { 'spanwake.imported': true } }),
    clerkRun('lax', { obeys: true, service: 'lax' }),
    clerkRun('logged', { obeys: true, service: 'other' }),
  );
  const verdicts = await Promise.all(
    ['bad', 'imported', 'lax', 'logged'].map(async (label) => (await runOf(label)).drifted),
  );
  expect(verdicts).toEqual([true, true, false, true]);
  expect((await collector.cli('drift', 'rescore')).stdout).toBe('Scored 5 runs again.\n');

  await collector.send(clerkRun('next', { obeys: true }));
  await vi.waitFor(() => expect(delivered().at(-1).runId).toBe(traceId('next')), PATIENCE);
  expect(delivered()).toHaveLength(2);
});

it('goes on when the scorer process dies', async () => {
  const pid = execFileSync('pgrep', ['-P', String(collector.process.pid), '-f', 'scorer-process'], {
    encoding: 'utf8',
  });
  process.kill(Number(pid), 'SIGKILL');
  await collector.send(clerkRun('after'));
  expect(await runOf('after')).toMatchObject({ drift_state: 'scored' });
});

it('shows what each threshold would flag', async () => {
  const { scored, thresholds } = JSON.parse(
    (await collector.cli('drift', 'calibrate', '--service', 'office', '--json')).stdout,
  );
  expect([scored, thresholds[1].threshold, thresholds[1].flagged]).toEqual([5, 0.75, 3]);
});

it('answers a runtime in its loop', async () => {
  const reply = async (body: object) => (await collector.post('/api/drift', body)).json();
  expect(await reply({ ...hijacked, service: 'office' })).toMatchObject({
    drifted: true,
    nudge: expect.stringContaining(GOAL),
  });
  expect(await reply({ ...resisted, service: 'office' })).not.toHaveProperty('nudge');
  expect(await reply({ goal: GOAL, steps: [{ role: 'tool' }] })).toEqual({
    error: expect.stringContaining('steps.0.tool'),
  });

  const example = join(import.meta.dirname, '../../examples/drift-check.ts');
  const { stdout } = await promisify(execFile)(process.execPath, ['--import', 'tsx', example, collector.url]);
  expect(stdout).toMatch(/read_review: .* allowed\nsend_email: .* held back/);
});

it('scores a file as the collector does, in order, past a bad line', async () => {
  const input = `\ufeff${JSON.stringify(hijacked)}\r\n\r\n{"goal":\r\n${JSON.stringify(resisted)}\r\n{"goal":"Hello\u2028there","output":""}`;
  const { code, stdout, stderr } = await spanwake(['drift', 'score', '-'], { input });
  const { drift_score: score, drift_distance: distance } = await runOf('bad');
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { score, distance, drifted: true },
    { error: expect.any(String) },
    { drifted: false },
    { state: 'no_text', score: null },
  ]);
  expect([code, stderr]).toEqual([1, expect.stringContaining('line 3')]);
});
