import type { ByteWriter } from '../../model/bytes/byte-writer.js';
import { RowReader } from './row-reader.js';

export const LINK_COLUMNS = [
  'tenant',
  'is_run',
  'id',
  'linked',
  'hour',
  'first_arrival',
  'collector',
  'records',
  'active',
  'expires',
];

/** Says that one request had records of a trace in an hour, and which run id they name, if any. */
export interface Link {
  tenant: string;
  traceId: string;
  runId: string;
  hourMs: number;
  firstArrival: number;
  collector: number;
  /** A guide to size only: a record that its sender repeats is counted again. */
  records: number;
  /** Whether any of them shows agent activity. */
  active: boolean;
  expires: number;
}

/** A link with a run id is stored twice, so that it is found from either end. Returns the number of rows. */
export function writeLinkRows(out: ByteWriter, link: Link): number {
  const rows = link.runId ? 2 : 1;
  for (let isRun = 0; isRun < rows; isRun++) {
    out.string(link.tenant);
    out.uint8(isRun);
    out.string(isRun ? link.runId : link.traceId);
    out.string(isRun ? link.traceId : link.runId);
    out.uint32(link.hourMs / 1000);
    out.uint64(link.firstArrival);
    out.uint32(link.collector);
    out.uint64(link.records);
    out.uint8(Number(link.active));
    out.uint32(link.expires);
  }
  return rows;
}

/** `fromRun` marks the second of a link's two rows. */
export function readLinkRows(bytes: Buffer): (Link & { fromRun: boolean })[] {
  const links: (Link & { fromRun: boolean })[] = [];
  for (const row = new RowReader(bytes); !row.done;) {
    const tenant = row.text();
    const isRun = row.byte();
    const id = row.text();
    const linked = row.text();
    links.push({
      tenant,
      fromRun: isRun === 1,
      traceId: isRun ? linked : id,
      runId: isRun ? id : linked,
      hourMs: row.fixed32() * 1000,
      firstArrival: row.whole64(),
      collector: row.fixed32(),
      records: row.whole64(),
      active: row.byte() === 1,
      expires: row.fixed32(),
    });
  }
  return links;
}
