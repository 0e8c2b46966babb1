import { createRequire } from 'node:module';
import { Piscina } from 'piscina';
import { Refusal } from '../../model/errors.js';
import type { ProcessorOptions } from '../../processors/options.js';
import { RecordProcessor } from '../../processors/record-processor.js';
import type { OtlpRequest } from '../../receiver/decode.js';
import type { RetentionPolicy } from '../../storage/rows/expiry.js';
import { encodeRequest, type Encoded, type Stamp } from './encode-request.js';
import type { EncoderSetup, Reply, Task } from './encoder-thread.js';

const THREAD = createRequire(import.meta.url).resolve('#dist/server/ingest/encoder-thread.js');
/** A smaller request is encoded in less time than it takes to hand over. */
const LEAST_BYTES_FOR_THREAD = 65_536;
const IDLE_MS = 300_000;

/** Encodes requests on the main thread, and large ones on other threads where there are some. */
export class Encoders {
  private readonly processor: RecordProcessor;
  private readonly retention: RetentionPolicy;
  private readonly threads?: Piscina<Task, Reply>;

  constructor(options: ProcessorOptions, retention: RetentionPolicy, threads: number) {
    this.processor = new RecordProcessor(options);
    this.retention = retention;
    if (threads === 0) return;
    const workerData: EncoderSetup = { options, retention };
    this.threads = new Piscina({
      filename: THREAD,
      workerData,
      minThreads: 0,
      maxThreads: threads,
      idleTimeout: IDLE_MS,
      resourceLimits: { maxYoungGenerationSizeMb: 12 },
    });
  }

  async encode(request: OtlpRequest, stamp: Stamp): Promise<Encoded> {
    if (!this.threads || request.body.length < LEAST_BYTES_FOR_THREAD)
      return encodeRequest(request, stamp, this.processor, this.retention);
    const body = new Uint8Array(request.body).buffer;
    const reply = await this.threads.run({ request: { ...request, body }, stamp }, { transferList: [body] });
    if ('reason' in reply) throw new Refusal(reply.reason, reply.message);
    return { ...reply, frame: reply.frame && Buffer.from(reply.frame) };
  }

  /** Lets the requests that are under way finish. */
  async close(): Promise<void> {
    await this.threads?.close();
  }
}
