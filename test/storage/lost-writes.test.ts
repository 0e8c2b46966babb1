import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { eventually } from '../faults/load.js';
import { childrenOf, problemsOf } from '../faults/processes.js';
import { useCollector } from '../support/collector.js';
import { agent, span, traces } from '../support/otlp.js';
import { asOwner } from '../support/owner.js';

const collector = useCollector(['--drift', 'false']);
const run = (trace: string) => traces([span({ trace, id: 'root', attributes: agent(trace) })]);
const engine = () => childrenOf(collector, 'engine-process')[0];

/** The engine's writes fail past this size of file, with no warning, as when a disk fills up under them. */
async function whileWritesFail(mostBytes: number, work: () => Promise<unknown>) {
  const failing = engine();
  execFileSync('prlimit', ['--pid', String(failing), `--fsize=${mostBytes}`]);
  await work();
  await eventually(async () => {
    expect([undefined, failing]).not.toContain(engine());
    expect(await problemsOf(collector)).toBe('');
  });
}

async function expectStored(names: string[]) {
  await collector.send();
  for (const view of ['(SELECT agent AS name FROM spans)', 'runs'])
    expect(await collector.sql(`SELECT name FROM ${view} ORDER BY name`)).toEqual(names.map((name) => ({ name })));
  const detached = () => asOwner(collector, (database) => database.rows('SELECT name FROM system.detached_parts'));
  await eventually(async () => expect(await detached()).toEqual([]));
}

test('an insert whose files were cut short is made again', async () => {
  await collector.send(run('a'));
  await whileWritesFail(1000, () => collector.post('/v1/traces', run('b')));
  await expectStored(['a', 'b']);
});

test('a merge whose files were cut short gives way to the parts that it was made from', async () => {
  await collector.send(run('c'));
  await whileWritesFail(1000, () =>
    asOwner(collector, (database) => database.command('OPTIMIZE TABLE records FINAL').catch(() => {})),
  );
  await expectStored(['a', 'b', 'c']);
});

test('a deletion that could not be written down leaves its table whole', async () => {
  const deletion = "ALTER TABLE records DELETE WHERE agent = 'a'";
  await whileWritesFail(0, () => asOwner(collector, (database) => database.command(deletion).catch(() => {})));
  await expectStored(['a', 'b', 'c']);
});
