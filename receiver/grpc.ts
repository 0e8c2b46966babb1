import type { ServerHttp2Stream } from 'node:http2';
import { Metadata, Server, ServerInterceptingCall, type handleUnaryCall, type ServerInterceptor } from '@grpc/grpc-js';
import { Refusal } from '../model/errors.js';
import { SIGNALS, type Signal } from '../model/vocabulary.js';
import type { Delivery, Intake } from './intake.js';
import { encodeFailure, encodeReceipt, encodeRetryInfo, STATUS_CODES } from './replies.js';

const SERVICES: Record<Signal, string> = {
  traces: 'trace.v1.TraceService',
  metrics: 'metrics.v1.MetricsService',
  logs: 'logs.v1.LogsService',
};

/** A message begins with whether it is compressed, and its size. */
const PREFIX_BYTES = 5;
/** As long as Node gives an HTTP request. A sender that vanishes must not keep its claim. */
const READ_MS = 300_000;
/** What a compressed message is taken to grow by, until its size is known. */
const USUAL_INFLATION = 8;

/** The three Export services. Messages stay bytes, for the decoder that HTTP uses too. */
export function createGrpcServer(intake: Intake): Server {
  const server = new Server({
    'grpc.max_receive_message_length': intake.mostRequestBytes,
    'grpc.enable_channelz': 0,
    interceptors: [withinBudget(intake)],
  });
  const same = (bytes: Buffer): Buffer => bytes;
  for (const signal of SIGNALS) {
    const method = `/opentelemetry.proto.collector.${SERVICES[signal]}/Export`;
    server.register(method, exportHandler(signal, intake), same, same, 'unary');
  }
  return server;
}

/** grpc-js gathers a whole message before any handler sees it, so its memory is claimed here, as it begins. */
function withinBudget(intake: Intake): ServerInterceptor {
  return (_method, call) => {
    // No public hook sees the bytes. The overload tests fail if this field goes.
    const { stream } = call as unknown as { stream: ServerHttp2Stream };
    let delivery: Delivery | undefined;
    let prefix = Buffer.alloc(0);
    const late = setTimeout(() => refuse(new Refusal('unavailable', 'The message took too long to arrive.')), READ_MS);
    const end = (): void => {
      clearTimeout(late);
      stream.off('data', claim);
      delivery?.close();
    };
    const refuse = (error: unknown): void => {
      end();
      call.sendStatus(statusOf(intake.refuse(error)));
      stream.resume();
      // Otherwise the sender would upload all the rest, beside its retry.
      setImmediate(() => stream.close());
    };
    const claim = (chunk: Buffer): void => {
      prefix = Buffer.concat([prefix, chunk.subarray(0, PREFIX_BYTES)]);
      if (prefix.length < PREFIX_BYTES) return;
      stream.off('data', claim);
      const bytes = prefix.readUInt32BE(1) * (prefix[0] ? USUAL_INFLATION : 1);
      try {
        delivery?.reserve(Math.min(bytes, intake.mostRequestBytes));
      } catch (error) {
        refuse(error);
      }
    };
    return new ServerInterceptingCall(call, {
      start: (listen) =>
        listen({
          onReceiveMetadata(metadata, next) {
            try {
              delivery = intake.open(authorizationOf(metadata));
            } catch (error) {
              return refuse(error);
            }
            stream.prependListener('data', claim);
            next(metadata);
          },
          onReceiveHalfClose(next) {
            end();
            next();
          },
          onCancel: end,
        }),
    });
  };
}

function authorizationOf(metadata: Metadata): string | undefined {
  return metadata.get('authorization')[0]?.toString();
}

function exportHandler(signal: Signal, intake: Intake): handleUnaryCall<Buffer, Buffer> {
  return async (call, respond) => {
    let delivery: Delivery | undefined;
    try {
      delivery = intake.open(authorizationOf(call.metadata));
      delivery.reserve(call.request.length);
      const receipt = await delivery.accept({ body: call.request, encoding: 'protobuf', signal });
      respond(null, Buffer.from(encodeReceipt(receipt, 'protobuf')));
    } catch (error) {
      respond(statusOf(intake.refuse(error)));
    } finally {
      delivery?.close();
    }
  };
}

function statusOf({ reason, message }: Refusal): { code: number; details: string; metadata: Metadata } {
  const metadata = new Metadata();
  metadata.set('grpc-status-details-bin', Buffer.from(encodeFailure(reason, message, 'protobuf')));
  // Python's exporter looks for the delay in this trailer alone.
  if (reason === 'unavailable') metadata.set('google.rpc.retryinfo-bin', Buffer.from(encodeRetryInfo()));
  return { code: STATUS_CODES[reason].grpc, details: message, metadata };
}
