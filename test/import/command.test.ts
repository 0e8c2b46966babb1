import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import Database from 'libsql';
import { describe, expect, it, onTestFinished } from 'vitest';
import { REFUND } from '../interop/swarmkit/script.js';
import { CLI, spanwake, useCollector } from '../support/collector.js';
import { logs, log, span, traces } from '../support/otlp.js';
import { imported, LLOYAL, recording, scratch, scratchFile } from './support.js';

const collector = useCollector(['--max-request-mib', '1']);

/** Waits until a query's first column holds these values. */
const eventually = (query: string, values: unknown[]) =>
  expect
    .poll(async () => (await collector.flush(), await collector.sql(query)).map((row) => Object.values(row)[0]), {
      interval: 400,
      timeout: 60_000,
    })
    .toEqual(values);

function follow(...args: string[]) {
  const child = spawn(process.execPath, [CLI, 'import', '--follow', '--url', collector.url, ...args]);
  const exited = once(child, 'exit');
  onTestFinished(() => void child.kill('SIGKILL'));
  return { stdin: child.stdin, stop: async () => (child.kill('SIGINT'), (await exited)[0]) };
}

describe('spanwake import', () => {
  it('makes one run of a workspace and its spans, and changes nothing the second time', async () => {
    const { workspace, traces: wire, result } = recording('swarmkit-serve');
    const rows = async () => {
      await collector.flush();
      return Promise.all(
        ['* EXCEPT analysed_at FROM runs', '* FROM model_calls', '* FROM decisions', '* FROM spans'].map((columns) =>
          collector.sql(`SELECT ${columns} ORDER BY ALL`),
        ),
      );
    };
    await collector.send(...wire);
    const [spansAlone] = await rows();
    expect((await collector.cli('import', workspace)).stdout).toMatch(
      /SwarmKit workspace\): took 5 runs, \d+ spans\n$/,
    );
    const first = await rows();
    const usage = (runs: any[]) =>
      runs.map((run) => [run.run_id, run.model_calls, run.tool_calls, run.input_tokens]).sort();
    expect(usage(first[0])).toEqual(usage(spansAlone));
    expect(first[0].find((run) => run.run_id === result().refund)).toMatchObject({
      outcome: 'completed',
      answer: REFUND.answer,
    });
    await collector.cli('import', join(workspace, '.swarmkit'));
    expect(await rows()).toEqual(first);

    // An answer with no name and no time still replaces the approval that was waiting.
    const later = scratch(workspace);
    const audit = new Database(join(later, '.swarmkit/audit.sqlite'));
    const [{ payload }] = audit
      .prepare("SELECT payload FROM audit_events WHERE run_id = ? AND event_type = 'funnel.gate_opened'")
      .all(result().waiting) as any[];
    audit.close();
    const { gate_id, artifact_ref } = JSON.parse(payload);
    mkdirSync(join(later, '.swarmkit/reviews'));
    writeFileSync(
      join(later, '.swarmkit/reviews/item.json'),
      JSON.stringify({ status: 'rejected', artifact_ref, output: { gate_id } }),
    );
    await collector.cli('import', later);
    await eventually(`SELECT verdict FROM decisions WHERE run_id = '${result().waiting}'`, ['deny']);
  });

  it('keeps every digit of OTLP lines from a gzipped pipe, splits what is too big, and names each bad line', async () => {
    const service = { 'service.name': 'lines' };
    const exact = JSON.stringify(traces([span({ trace: 'exact', id: 'a', attributes: { big: 1 } })], service))
      .replace('"intValue":"1"', '"intValue":9007199254740993')
      .replace(/"(\d{16})000"/, '$1123');
    const padded = (id: number) => span({ trace: 'big', id: `${id}`, attributes: { pad: 'x '.repeat(150_000) } });
    const lines = [
      exact,
      JSON.stringify(
        traces([{ ...span({ trace: 'bad', id: 'b' }), traceId: '' }, span({ trace: 'bad', id: 'c' })], service),
      ),
      exact.slice(0, 90),
      JSON.stringify(traces([1, 2, 3, 4, 5].map(padded), service)),
      JSON.stringify(logs([log({ body: 'hello' })], service)),
    ];
    const args = ['import', '-', '--json', '--url', collector.url];
    const [report] = JSON.parse((await spanwake(args, { input: gzipSync(lines.join('\n')) })).stdout);
    expect(report).toMatchObject({ taken: { span: 7, 'log record': 1 }, rejected: 1 });
    expect(report.skipped.map(({ at }: any) => at)).toEqual([2, 3]);
    await collector.flush();
    const stored = await collector.sql(`
      SELECT attributes['big'] AS big, toUnixTimestamp64Nano(start_time) % 1000 AS nanos
      FROM spans WHERE service = 'lines' ORDER BY big DESC`);
    expect(stored).toHaveLength(7);
    expect([stored[0].big, Number(stored[0].nanos)]).toEqual(['9007199254740993', 123]);
  });

  it('sends small files together, and books a rejected span against its own file and line', async () => {
    const folder = scratch();
    const line = (id: string, more = {}) => JSON.stringify(traces([{ ...span({ trace: 'small', id }), ...more }]));
    for (const name of ['a', 'b', 'c']) writeFileSync(join(folder, `${name}.jsonl`), line(name));
    expect((await imported(folder)).requests).toHaveLength(1);

    appendFileSync(join(folder, 'b.jsonl'), `\n${line('bad', { traceId: '' })}`);
    const reports = JSON.parse((await collector.cli('import', folder, '--json')).stdout);
    expect(reports).toMatchObject([
      { taken: { span: 1 }, rejected: 0, skipped: [] },
      { taken: { span: 1 }, rejected: 1, skipped: [{ at: 2 }] },
      { taken: { span: 1 }, rejected: 0, skipped: [] },
    ]);
  });

  it('names each source that it cannot use, and goes on', async () => {
    const cut = gzipSync(readFileSync(LLOYAL)).subarray(0, -300);
    const paths = ['missing.json', scratchFile('notes.json', '{"a":1}'), scratch(), scratchFile('cut.jsonl.gz', cut)];
    const { code, stdout } = await collector.cli('import', ...paths, '--service', 'unusable');
    expect(code).toBe(1);
    expect(stdout).toMatch(
      /No such file[^]*line 1: not OTLP JSON[^]*holds no \.swarmkit[^]*took \d+ events[^]*gzip data is cut off/,
    );
  });

  it('draws a progress bar on a terminal', async () => {
    const env = {
      NODE_OPTIONS: '--import=data:text/javascript,process.stderr.isTTY=true',
      SPANWAKE_URL: collector.url,
    };
    const file = scratchFile('a.json', JSON.stringify(traces([span({ trace: 'bar', id: 'bar' })])));
    const { code, stderr } = await spanwake(['import', file], { env });
    expect([code, stderr]).toEqual([0, expect.stringContaining('100%')]);
  });

  it('waits out a 503, sends its key, and stops at a refused key', async () => {
    const statuses = [503, 200, 401];
    const keys: unknown[] = [];
    const server = createServer((request, response) => {
      keys.push(request.headers.authorization);
      request.resume().on('end', () => response.writeHead(statuses.shift()!).end('{}'));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    // Each fills a request.
    const large = span({ trace: 't', id: 's', attributes: { pad: 'x '.repeat(2 ** 20) } });
    const file = () => scratchFile('a.json', JSON.stringify(traces([large])));
    const { code, stdout, stderr } = await spanwake(['import', file(), file(), file(), '--url', url, '--key', 'k']);
    expect(keys).toEqual(Array(3).fill('Bearer k'));
    expect([code, stdout.match(/took 1 span/g)?.length]).toEqual([1, 1]);
    expect(stderr).toContain('Check --key');
  });
});

describe('spanwake import --follow', () => {
  it("keeps up with a folder's new, growing and rotated files", async () => {
    const folder = scratch();
    const importer = follow(folder, '--service', 'followed');
    const [file, text] = [join(folder, basename(LLOYAL)), readFileSync(LLOYAL, 'utf8')];
    const outcomes = "SELECT outcome FROM runs WHERE service = 'followed' ORDER BY start_time";
    const spans = "SELECT name FROM spans WHERE service = 'rotated' ORDER BY name";
    const line = (id: string) =>
      `${JSON.stringify(traces([span({ trace: 'r', id })], { 'service.name': 'rotated' }))}\n`;
    const middle = text.indexOf('tool:authReject');
    writeFileSync(file, text.slice(0, middle));
    writeFileSync(join(folder, 'otlp.jsonl'), line('a'));
    await eventually(outcomes, ['running']);
    await eventually(spans, ['a']);

    appendFileSync(file, text.slice(middle));
    appendFileSync(join(folder, 'otlp.jsonl'), line('b'));
    renameSync(join(folder, 'otlp.jsonl'), join(folder, 'otlp.old'));
    writeFileSync(join(folder, 'otlp.jsonl'), line('c'));
    await eventually(outcomes, ['completed', 'running']);
    await eventually(spans, ['a', 'b', 'c']);
    expect(await importer.stop()).toBe(0);
    await eventually(outcomes, ['completed', 'unknown']);
    await eventually("SELECT output_tokens FROM runs WHERE service = 'followed' AND outcome = 'completed'", [132]);
  });

  it('sees a SwarmKit job through, and a pipe that stays open', async () => {
    const workspace = scratch(recording('swarmkit-run').workspace);
    const state = join(workspace, '.swarmkit');
    const store = new Database(join(state, 'store.sqlite'));
    const [{ completed_at }] = store.prepare('SELECT completed_at FROM jobs').all() as any[];
    store.exec("PRAGMA journal_mode = WAL; UPDATE jobs SET status = 'running', completed_at = NULL");
    renameSync(join(state, 'traces'), join(state, 'later'));
    rmSync(join(workspace, 'workspace.yaml'));
    const importer = follow(workspace, '-', '--service', 'job');
    importer.stdin.write(`${JSON.stringify(traces([span({ trace: 'p', id: 'piped' })]))}\n`);
    await eventually("SELECT outcome FROM runs WHERE service = 'job'", ['running']);
    await eventually("SELECT name FROM spans WHERE name = 'piped'", ['piped']);

    renameSync(join(state, 'later'), join(state, 'traces'));
    store.exec(`UPDATE jobs SET status = 'completed', completed_at = '${completed_at}'`);
    const figures =
      "SELECT concat(outcome, ' ', model_calls, ' ', tool_calls, ' ', issues) FROM runs WHERE service = 'job'";
    await eventually(figures, ['completed 6 2 2']);
    expect(await importer.stop()).toBe(0);
    store.close();
  });
});
