import { borrow, giveBack } from '../../model/bytes/buffer-pool.js';
import type { RecordSink } from '../../model/record.js';
import type { RecordProcessor } from '../../processors/record-processor.js';
import { decode, type OtlpRequest, type Receipt } from '../../receiver/decode.js';
import { Batch } from '../../storage/batch.js';
import { KEEP_ALL, retentionOf } from '../../storage/rows/expiry.js';
import { Placement, type Gateway } from '../access/gateway.js';

/** Who sent a request, and when it came. */
export interface Stamp {
  tenant: string;
  /** Set when the sender's records may name their own tenant. */
  gateway?: Gateway;
  collector: number;
  /** In microseconds. */
  arrival: number;
}

export interface Encoded {
  receipt: Receipt;
  rows: number;
  /** Absent when the request held nothing to store. */
  frame?: Buffer;
}

/** The ingest path, in one synchronous pass: each item is decoded, processed and encoded before the next is read. */
export function encodeRequest(
  request: OtlpRequest,
  { tenant, gateway, collector, arrival }: Stamp,
  processor: RecordProcessor,
  retention = KEEP_ALL,
): Encoded {
  const placement = gateway && new Placement(gateway, request, processor);
  const batch = new Batch(collector, arrival);
  const sink: RecordSink = {
    emitter(emitter) {
      processor.emitter(emitter);
      batch.emitter(emitter);
    },
    record(record) {
      record.startNs ||= BigInt(arrival) * 1000n;
      processor.record(record);
      const owner = placement ? placement.ofRecord(record) : tenant;
      if (owner !== undefined) batch.record(record, owner, retentionOf(retention, owner));
    },
    point(point) {
      processor.point(point);
      const owner = placement ? placement.ofPoint(point) : tenant;
      if (owner !== undefined) batch.point(point, owner, retentionOf(retention, owner));
    },
  };
  const scratch = request.encoding === 'json' ? borrow(request.body.length) : undefined;
  const decoded = decode(request, sink, scratch);
  const receipt = placement?.addRejections(decoded) ?? decoded;
  if (scratch) giveBack(scratch);
  return { receipt, rows: batch.rows, frame: batch.rows > 0 ? batch.frame() : undefined };
}
