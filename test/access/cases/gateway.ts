import { expect, test } from 'vitest';
import type { NewKey } from '../../../model/access.js';
import type { TestCollector } from '../../support/collector.js';
import { agent, chat, keyValues, metrics, nanos, span, T0, traces } from '../../support/otlp.js';
import { addKey, bearer, call } from '../support.js';

const child = (trace: string) => span({ trace, id: 'call', parent: 'root', attributes: chat(1, 1) });
const root = (trace: string, tenant?: string, id = 'root') =>
  span({ trace, id, attributes: agent(trace, { 'tenant.id': tenant }) });

export function gatewayCases(collector: TestCollector) {
  const send = async ({ key }: NewKey, request: object) =>
    JSON.parse((await call(collector.url, { headers: bearer(key), body: JSON.stringify(request) })).text)
      .partialSuccess;
  const stored = async (service: string, view = 'spans') => {
    await collector.flush();
    const rows = await collector.sql(`SELECT tenant FROM ${view} WHERE service = '${service}' ORDER BY tenant`);
    return rows.map(({ tenant }) => tenant);
  };

  test('a record goes to the tenant that it, its resource or its trace in the same request names', async () => {
    const key = await addKey(collector, '--gateway', '--tenant', 'edge');
    const kestrelRoot = span({ trace: 'a', id: 'root', attributes: agent('a', { 'kestrel.tenant_id': 'initech' }) });
    const resource = { 'service.name': 'named' };
    expect(
      await send(key, traces([child('a'), kestrelRoot], resource, '@kestrel-agents/observability')),
    ).toBeUndefined();
    expect(await send(key, traces([child('b')], { ...resource, 'tenant.id': 'hooli' }))).toBeUndefined();
    expect(await stored('named')).toEqual(['hooli', 'initech', 'initech']);
  });

  test('what a request does not place is rejected, whether its root came before or comes after', async () => {
    const key = await addKey(collector, '--gateway', '--tenant', 'edge');
    const resource = { 'service.name': 'split' };
    const rejected = { rejectedSpans: '1', errorMessage: expect.stringContaining('names no tenant') };
    expect(await send(key, traces([child('early'), root('late', 'hooli')], resource))).toEqual(rejected);
    expect(await send(key, traces([root('early', 'hooli'), child('late')], resource))).toEqual(rejected);
    expect(await stored('split')).toEqual(['hooli', 'hooli']);

    const point = (tenant?: string) => ({
      timeUnixNano: nanos(T0),
      asInt: 1,
      attributes: keyValues({ 'tenant.id': tenant }),
    });
    const gauge = { name: 'load', gauge: { dataPoints: [point('hooli'), point()] } };
    expect(await send(key, metrics([gauge], resource))).toMatchObject({ rejectedDataPoints: '1' });
    expect(await stored('split', 'metrics')).toEqual(['hooli']);
  });

  test("with the ingest right, what names no tenant is the key's own, and what names a wrong one is not", async () => {
    const key = await addKey(collector, '--gateway', '--ingest', '--tenant', 'edge');
    const invalid = [child('invalid'), root('invalid', '*')];
    const contested = [child('two'), root('two', 'hooli'), root('two', 'initech', 'other root')];
    // Large enough to go to an ingest thread.
    const resource = { 'service.name': 'mixed', padding: 'x '.repeat(40_000) };
    const request = traces([child('own'), ...invalid, ...contested], resource);
    expect(await send(key, request)).toMatchObject({ rejectedSpans: '3' });
    expect(await stored('mixed')).toEqual(['edge', 'hooli', 'initech']);
  });
}
