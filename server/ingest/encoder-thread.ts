import { Piscina, transferableSymbol, valueSymbol } from 'piscina';
import { giveBack } from '../../model/bytes/buffer-pool.js';
import { Refusal } from '../../model/errors.js';
import { mebibytes } from '../../model/limits.js';
import type { ProcessorOptions } from '../../processors/options.js';
import { RecordProcessor } from '../../processors/record-processor.js';
import type { OtlpRequest } from '../../receiver/decode.js';
import type { RetentionPolicy } from '../../storage/rows/expiry.js';
import { freeGarbage } from '../garbage.js';
import { encodeRequest, type Encoded, type Stamp } from './encode-request.js';

const MOST_GARBAGE = mebibytes(56);

export interface EncoderSetup {
  options: ProcessorOptions;
  retention: RetentionPolicy;
}

export interface Task {
  request: Omit<OtlpRequest, 'body'> & { body: ArrayBuffer };
  stamp: Stamp;
}

/** A refusal is returned, because an error that is thrown loses its class between threads. */
export type Reply = (Omit<Encoded, 'frame'> & { frame?: ArrayBuffer }) | Pick<Refusal, 'reason' | 'message'>;

const { options, retention } = Piscina.workerData as EncoderSetup;
const processor = new RecordProcessor(options);

export default function encode({ request, stamp }: Task): unknown {
  freeGarbage(MOST_GARBAGE);
  try {
    const encoded = encodeRequest({ ...request, body: Buffer.from(request.body) }, stamp, processor, retention);
    const frame = encoded.frame && new Uint8Array(encoded.frame).buffer;
    if (encoded.frame) giveBack(encoded.frame);
    const reply: Reply = { ...encoded, frame };
    return Piscina.move({ [valueSymbol]: reply, [transferableSymbol]: frame ? [frame] : [] });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { reason: error.reason, message: error.message } satisfies Reply;
  }
}
