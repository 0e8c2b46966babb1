import { messageOf, Refusal } from '../model/errors.js';
import type { RecordSink } from '../model/record.js';
import type { Signal } from '../model/vocabulary.js';
import { transcodeJson } from './json/transcode.js';
import { readRequest, Rejections, sniffSignal } from './protobuf/request.js';

export type Encoding = 'protobuf' | 'json';

/** An export request, decompressed. */
export interface OtlpRequest {
  body: Buffer;
  encoding: Encoding;
  /** Unset when the URL does not say. */
  signal?: Signal;
}

/** What the sender is told. */
export interface Receipt {
  signal: Signal;
  rejected: number;
  message: string;
}

/**
 * Gives each valid item of a request to the sink. Throws a `Refusal` when the request as a whole is bad.
 * Values are ranges of the body, or for JSON, of `scratch`.
 */
export function decode({ body, encoding, signal }: OtlpRequest, sink: RecordSink, scratch?: Buffer): Receipt {
  const rejections = new Rejections();
  try {
    const parts =
      encoding === 'json' ? transcodeJson(body, scratch) : [{ signal: signal ?? sniffSignal(body), bytes: body }];
    for (const part of parts) readRequest(part.bytes, part.signal, sink, rejections);
    return {
      signal: signal ?? parts[0]?.signal ?? 'traces',
      rejected: rejections.total,
      message: rejections.describe(),
    };
  } catch (error) {
    // The protobuf reader throws these two. Any other kind is a fault of ours.
    const malformed = error instanceof RangeError || (error as Error).constructor === Error;
    if (!malformed) throw error;
    const hint = body[0] === '{'.charCodeAt(0) ? ' For JSON, send Content-Type: application/json.' : '';
    throw new Refusal('bad-request', `The body is not an OTLP protobuf request: ${messageOf(error)}.${hint}`);
  }
}
