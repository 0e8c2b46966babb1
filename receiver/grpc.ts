import { Metadata, Server, type handleUnaryCall } from '@grpc/grpc-js';
import type { Refusal } from '../model/errors.js';
import { SIGNALS, type Signal } from '../model/vocabulary.js';
import type { Delivery, Intake } from './intake.js';
import { encodeFailure, encodeReceipt, encodeRetryInfo, STATUS_CODES } from './replies.js';

const SERVICES: Record<Signal, string> = {
  traces: 'trace.v1.TraceService',
  metrics: 'metrics.v1.MetricsService',
  logs: 'logs.v1.LogsService',
};

/** The three Export services. Messages stay bytes, for the decoder that HTTP uses too. */
export function createGrpcServer(intake: Intake): Server {
  const server = new Server({ 'grpc.max_receive_message_length': intake.mostRequestBytes, 'grpc.enable_channelz': 0 });
  const same = (bytes: Buffer): Buffer => bytes;
  for (const signal of SIGNALS) {
    const method = `/opentelemetry.proto.collector.${SERVICES[signal]}/Export`;
    server.register(method, exportHandler(signal, intake), same, same, 'unary');
  }
  return server;
}

function exportHandler(signal: Signal, intake: Intake): handleUnaryCall<Buffer, Buffer> {
  return async (call, respond) => {
    let delivery: Delivery | undefined;
    try {
      delivery = intake.open(call.metadata.get('authorization')[0]?.toString());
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
