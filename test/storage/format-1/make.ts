// Makes data.tar.gz: npm run build && npx tsx test/storage/format-1/make.ts
// Once format 1 is released, this is never run again: the point of the file is that it is old.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { RecordProcessor } from '../../../processors/record-processor.js';
import { encodeRequest } from '../../../server/ingest/encode-request.js';
import { SCHEMA_FORMAT } from '../../../storage/schema/migrate.js';
import { SPOOL_FORMAT } from '../../../storage/spool/segment.js';
import { SetAside } from '../../../storage/spool/set-aside.js';
import { Spool } from '../../../storage/spool/spool.js';
import { message } from '../../faults/load.js';
import { TestCollector } from '../../support/collector.js';
import { agent, chat, log, logs, metrics, nanos, span, T0, tool, traces } from '../../support/otlp.js';

if (SCHEMA_FORMAT !== 1 || SPOOL_FORMAT !== 1) throw new Error('This Spanwake no longer writes format 1.');

/** A run, a log record and a point of one counter. */
function requestsOf(trace: string, total: number) {
  const text = {
    'spanwake.run_id': trace,
    'gen_ai.input.messages': message('user', `Where is the ${trace} order?`),
    'gen_ai.output.messages': message('assistant', `The ${trace} order has left the warehouse.`),
  };
  const point = { startTimeUnixNano: nanos(T0), timeUnixNano: nanos(T0 + total * 1000), asInt: total };
  return [
    traces([
      span({ trace, id: 'root', ms: 90, attributes: agent('clerk', text) }),
      span({ trace, id: 'call', parent: 'root', at: 5, attributes: chat(120, 30), events: [{ name: 'first token' }] }),
      span({ trace, id: 'tool', parent: 'root', at: 20, attributes: tool('look_up'), error: 'not found' }),
    ]),
    logs([log({ trace, span: 'root', at: 40, name: 'note', body: `a ${trace} line` })]),
    metrics([{ name: 'orders', sum: { aggregationTemporality: 2, isMonotonic: true, dataPoints: [point] } }]),
  ];
}

const collector = await new TestCollector().start();
await collector.send(...requestsOf('stored', 3));
await collector.kill();

const spool = new Spool(join(collector.data, 'spool'), Infinity, new SetAside(join(collector.data, 'set-aside')));
await spool.recover();
for (const [index, request] of requestsOf('spooled', 8).entries()) {
  const stamp = { tenant: 'default', collector: 1, arrival: T0 * 1000 + index };
  const body = Buffer.from(JSON.stringify(request));
  await spool.append(encodeRequest({ body, encoding: 'json' }, stamp, new RecordProcessor()).frame!);
}
await spool.seal();

// Without the passwords, which a data folder makes anew.
const archive = join(import.meta.dirname, 'data.tar.gz');
execFileSync('tar', ['-czf', archive, '--numeric-owner', '-C', collector.data, 'clickhouse/data', 'spool']);
await collector.dispose();
