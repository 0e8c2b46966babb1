import { ByteWriter } from '../../model/bytes/byte-writer.js';
import { hexOfEight } from '../../model/bytes/hex.js';
import type { TraceRecord } from '../../model/record.js';
import { writeValue } from '../rows/attribute-values.js';
import type { StoredEmitter } from '../rows/emitter.js';

const content = new ByteWriter();
const digest = Buffer.alloc(8);

/**
 * Names the log records of one request by their content. A resent record gets the same id, and so is stored once.
 * Equal records within one request stay apart.
 */
export class LogIds {
  private readonly seen = new Map<string, number>();

  of(record: TraceRecord, emitter: StoredEmitter): string {
    content.length = 0;
    content.append(emitter.bytes);
    content.bigUint64(record.startNs);
    content.uint32(record.level);
    content.string(record.parentSpanId);
    content.string(record.name);
    content.string(record.rare?.observedTimeNs ?? '');
    if (record.body) writeValue(content, record.body);
    // In the stored order, so that a record which is exported and sent again is still the same.
    for (const text of [false, true]) {
      for (const attribute of record.attributes) {
        if (attribute.isText !== text) continue;
        content.append(attribute.key.source);
        writeValue(content, attribute);
      }
    }

    const [high, low] = content.source.wideHash(0, content.length);
    digest.writeUInt32BE(high, 0);
    digest.writeUInt32BE(low, 4);
    const id = hexOfEight(digest, 0);
    const repeats = this.seen.get(id) ?? 0;
    this.seen.set(id, repeats + 1);
    if (repeats === 0) return id;
    digest.writeUInt32BE((low + repeats) >>> 0, 4);
    return hexOfEight(digest, 0);
  }
}
