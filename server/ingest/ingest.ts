import type { Logger } from 'pino';
import { giveBack } from '../../model/bytes/buffer-pool.js';
import { Refusal } from '../../model/errors.js';
import { mebibytes } from '../../model/limits.js';
import { PIPELINE_TENANT } from '../../model/vocabulary.js';
import type { ProcessorOptions } from '../../processors/options.js';
import type { OtlpRequest, Receipt } from '../../receiver/decode.js';
import type { Delivery, Intake } from '../../receiver/intake.js';
import { safeReason } from '../../storage/failures.js';
import type { RetentionPolicy } from '../../storage/rows/expiry.js';
import type { Spool } from '../../storage/spool/spool.js';
import type { Access } from '../access/access.js';
import type { Gateway } from '../access/gateway.js';
import type { Provenance } from '../access/origin.js';
import type { Arrivals } from './arrivals.js';
import type { Counters } from '../counters.js';
import { freeGarbage } from '../garbage.js';
import { Encoders } from './encoders.js';

export interface IngestParts {
  collector: number;
  mostRequestBytes: number;
  threads: number;
  options: ProcessorOptions;
  retention: RetentionPolicy;
  access: Access;
  spool: Spool;
  arrivals: Arrivals;
  counters: Counters;
  log: Logger;
}

const MOST_GARBAGE = mebibytes(96);
const LARGE_REQUEST = mebibytes(1);
/** For requests under way. Each is held about three times over: in pieces, whole, and as rows. */
const BUDGET = mebibytes(24);

/** Takes requests from the transports, and acknowledges each once it is in the spool. */
export class Ingest implements Intake {
  readonly mostRequestBytes: number;
  private readonly parts: IngestParts;
  private encoders: Encoders;
  /** Bytes of the requests that are being read or spooled. */
  private reserved = 0;
  /** Bytes of the frames that wait for the disk. A frame can be much larger than its request. */
  private unwritten = 0;

  constructor(parts: IngestParts) {
    this.parts = parts;
    this.mostRequestBytes = parts.mostRequestBytes;
    this.encoders = new Encoders(parts.options, parts.retention, parts.threads);
  }

  reconfigure(options: ProcessorOptions): void {
    void this.close();
    this.encoders = new Encoders(options, this.parts.retention, this.parts.threads);
  }

  close(): Promise<void> {
    return this.encoders.close();
  }

  open(authorization: string | undefined, provenance?: Provenance): Delivery {
    const { tenant, gateway } = this.parts.access.admitSender(authorization, provenance);
    if (this.parts.spool.full)
      throw new Refusal('unavailable', 'The spool is full, because storage is behind. Try again shortly.');
    let own = 0;
    return {
      reserve: (bytes) => {
        // Its own bytes do not count, so a large request is never refused for its size, and newcomers go first.
        if (this.reserved - own > BUDGET) throw overloaded();
        this.reserved += bytes;
        own += bytes;
      },
      accept: (request) =>
        this.unwritten > 2 * BUDGET ? Promise.reject(overloaded()) : this.accept(request, tenant, gateway),
      close: () => {
        if (own > LARGE_REQUEST) freeGarbage(MOST_GARBAGE);
        this.reserved -= own;
        own = 0;
      },
    };
  }

  async accept(request: OtlpRequest, tenant: string, gateway?: Gateway): Promise<Receipt> {
    const { collector, arrivals, counters } = this.parts;
    const arrival = arrivals.begin();
    let segmentId: number | undefined;
    try {
      const { receipt, rows, frame } = await this.encoders.encode(request, { tenant, gateway, collector, arrival });
      if (frame) segmentId = await this.write(frame);
      if (tenant === PIPELINE_TENANT) return receipt;
      for (const { accepted, rejected } of [counters, counters.of(tenant)]) {
        accepted[receipt.signal] += rows;
        rejected[receipt.signal] += receipt.rejected;
      }
      return receipt;
    } finally {
      arrivals.end(arrival, segmentId);
    }
  }

  refuse(error: unknown): Refusal {
    const { counters, log } = this.parts;
    // Never 500: senders drop a batch for that, and the fault may pass.
    const refusal =
      error instanceof Refusal
        ? error
        : new Refusal('unavailable', 'The collector failed on this request. Its log says why.');
    if (refusal !== error) log.error({ reason: safeReason(error) }, 'a request could not be processed');
    counters.refused[refusal.reason] = (counters.refused[refusal.reason] ?? 0) + 1;
    return refusal;
  }

  private write(frame: Buffer): Promise<number> {
    this.unwritten += frame.length;
    return this.parts.spool.append(frame).finally(() => {
      this.unwritten -= frame.length;
      giveBack(frame);
    });
  }
}

function overloaded(): Refusal {
  return new Refusal('unavailable', 'Too much is arriving at once. Try again shortly.');
}
