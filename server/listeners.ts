import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import {
  createSecureServer,
  createServer as createHttp2Server,
  type Http2Session,
  type ServerHttp2Stream,
} from 'node:http2';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { GRPC_OPTIONS, handleGrpcCall, WINDOW_BYTES } from '../receiver/grpc.js';
import { handleOtlpRequest, isOtlpRequest } from '../receiver/http.js';
import type { Intake } from '../receiver/intake.js';
import { httpUrl } from '../storage/ports.js';
import { readTls } from './access/tls.js';
import type { Api } from './api/context.js';
import type { Settings } from './config/settings.js';

/** Longer than senders' batch intervals, and than a load balancer's usual minute. */
const KEEP_ALIVE_MS = 75_000;
const CLOSE_GRACE_MS = 2000;

export interface Listeners {
  http: string;
  grpc: string;
  /** Stops taking requests, and gives those under way a moment to end. */
  close(): Promise<void>;
}

export async function listen(settings: Settings, intake: Intake, app: Api): Promise<Listeners> {
  const { host, httpPort, grpcPort } = settings;
  const tls = readTls(settings);
  const serveApp = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  // OTLP goes straight to the receiver, past the router.
  const serve: RequestListener = (request, response) => {
    void (isOtlpRequest(request) ? handleOtlpRequest(request, response, intake) : serveApp(request, response));
  };
  const options = { keepAliveTimeout: KEEP_ALIVE_MS, ...tls };
  const http = tls ? createTlsServer(options, serve) : createServer(options, serve);
  const urlOf = (port: number): string => httpUrl(host, port).replace('http', tls ? 'https' : 'http');
  const grpc = tls ? createSecureServer({ ...GRPC_OPTIONS, ...tls }) : createHttp2Server(GRPC_OPTIONS);
  const sessions = new Set<Http2Session>();
  grpc.on('session', (session: Http2Session) => {
    sessions.add(session.on('close', () => sessions.delete(session)));
    session.setLocalWindowSize(WINDOW_BYTES);
    session.on('stream', (stream, headers) => void handleGrpcCall(stream as ServerHttp2Stream, headers, intake));
  });
  await once(grpc.listen(grpcPort, host), 'listening');
  await once(http.listen(httpPort, host), 'listening');

  return {
    http: urlOf((http.address() as AddressInfo).port),
    grpc: urlOf((grpc.address() as AddressInfo).port),
    async close() {
      const closed = Promise.all([http, grpc].map((server) => new Promise((resolve) => server.close(resolve))));
      for (const session of sessions) session.close();
      await Promise.race([closed, sleep(CLOSE_GRACE_MS, undefined, { ref: false })]);
      http.closeAllConnections();
      for (const session of sessions) session.destroy();
    },
  };
}
