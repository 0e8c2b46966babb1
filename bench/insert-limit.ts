import { RecordProcessor } from '../processors/record-processor.js';
import { encodeRequest } from '../server/ingest/encode-request.js';
import { sectionsOf, type Section } from '../storage/spool/frame.js';
import { SEGMENT_BYTES } from '../storage/spool/spool.js';
import { insertSections } from '../storage/writer.js';
import { spansIn, type Request } from './corpora/corpus.js';
import { startSpanwake } from './targets/spanwake.js';
import { cpuSeconds } from './targets/target.js';

/** The limit: spans per CPU-second of ClickHouse inserting our rows, ready-made, with nothing in front. */
export async function insertLimit(requests: Request[]): Promise<number> {
  const processor = new RecordProcessor();
  const inserts: Section[][] = [];
  let bytes = Infinity;
  requests.forEach(({ body }, index) => {
    const stamp = { tenant: 'default', collector: 1, arrival: Date.now() * 1000 + index };
    const frame = encodeRequest({ body, encoding: 'protobuf', signal: 'traces' }, stamp, processor).frame as Buffer;
    if (bytes >= SEGMENT_BYTES) {
      inserts.push([]);
      bytes = 0;
    }
    inserts[inserts.length - 1].push(...sectionsOf(frame));
    bytes += frame.length;
  });

  const target = await startSpanwake();
  try {
    const before = cpuSeconds(target.enginePid);
    for (const sections of inserts) await insertSections(target.database, sections);
    return spansIn(requests) / (cpuSeconds(target.enginePid) - before);
  } finally {
    await target.stop();
  }
}
