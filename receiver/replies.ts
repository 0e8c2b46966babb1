import protobuf from 'protobufjs/minimal.js';
import type { RefusalReason } from '../model/errors.js';
import type { Signal } from '../model/vocabulary.js';
import type { Encoding, Receipt } from './decode.js';

/** Senders drop a batch when told to wait longer than their 10 s allows, so the wait is short. */
export const RETRY_AFTER_SECONDS = 1;

const grpcStatus = {
  INVALID_ARGUMENT: 3,
  NOT_FOUND: 5,
  PERMISSION_DENIED: 7,
  RESOURCE_EXHAUSTED: 8,
  UNIMPLEMENTED: 12,
  UNAVAILABLE: 14,
  UNAUTHENTICATED: 16,
};

/** The one place that maps failures to status codes. Overload is 503, because not every sender retries a 429. */
export const STATUS_CODES: Record<RefusalReason, { http: number; grpc: number }> = {
  'bad-request': { http: 400, grpc: grpcStatus.INVALID_ARGUMENT },
  unauthenticated: { http: 401, grpc: grpcStatus.UNAUTHENTICATED },
  forbidden: { http: 403, grpc: grpcStatus.PERMISSION_DENIED },
  'not-found': { http: 404, grpc: grpcStatus.NOT_FOUND },
  'wrong-method': { http: 405, grpc: grpcStatus.UNIMPLEMENTED },
  'too-large': { http: 413, grpc: grpcStatus.RESOURCE_EXHAUSTED },
  unsupported: { http: 415, grpc: grpcStatus.UNIMPLEMENTED },
  unavailable: { http: 503, grpc: grpcStatus.UNAVAILABLE },
};

const REJECTED_FIELD: Record<Signal, string> = {
  traces: 'rejectedSpans',
  metrics: 'rejectedDataPoints',
  logs: 'rejectedLogRecords',
};

/** An Export…ServiceResponse. */
export function encodeReceipt({ signal, rejected, message }: Receipt, encoding: Encoding): Uint8Array {
  if (encoding === 'json') {
    const partialSuccess = rejected ? { [REJECTED_FIELD[signal]]: String(rejected), errorMessage: message } : undefined;
    return Buffer.from(JSON.stringify({ partialSuccess }));
  }
  const writer = protobuf.Writer.create();
  if (rejected) writer.uint32(0x0a).fork().uint32(0x08).int64(rejected).uint32(0x12).string(message).ldelim();
  return writer.finish();
}

/** A google.rpc.RetryInfo. */
export function encodeRetryInfo(): Uint8Array {
  return protobuf.Writer.create().uint32(0x0a).fork().uint32(0x08).int64(RETRY_AFTER_SECONDS).ldelim().finish();
}

/** A google.rpc.Status. */
export function encodeFailure(reason: RefusalReason, message: string, encoding: Encoding): Uint8Array {
  const code = STATUS_CODES[reason].grpc;
  if (encoding === 'json') return Buffer.from(JSON.stringify({ code, message }));
  const writer = protobuf.Writer.create().uint32(0x08).int32(code).uint32(0x12).string(message);
  if (reason === 'unavailable') {
    writer.uint32(0x1a).fork();
    writer.uint32(0x0a).string('type.googleapis.com/google.rpc.RetryInfo').uint32(0x12).bytes(encodeRetryInfo());
    writer.ldelim();
  }
  return writer.finish();
}
