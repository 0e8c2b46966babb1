import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { promisify } from 'node:util';
import { ServerCredentials } from '@grpc/grpc-js';
import { getRequestListener } from '@hono/node-server';
import { createGrpcServer } from '../receiver/grpc.js';
import { handleOtlpRequest, isOtlpRequest } from '../receiver/http.js';
import type { Intake } from '../receiver/intake.js';
import { hostAndPort, httpUrl } from '../storage/ports.js';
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
  const grpc = createGrpcServer(intake);
  const boundGrpcPort = await promisify(grpc.bindAsync.bind(grpc))(
    hostAndPort(host, grpcPort),
    tls
      ? ServerCredentials.createSsl(null, [{ cert_chain: tls.cert, private_key: tls.key }])
      : ServerCredentials.createInsecure(),
  );
  await once(http.listen(httpPort, host), 'listening');

  return {
    http: urlOf((http.address() as AddressInfo).port),
    grpc: urlOf(boundGrpcPort),
    async close() {
      const cutOff = setTimeout(() => {
        http.closeAllConnections();
        grpc.forceShutdown();
      }, CLOSE_GRACE_MS);
      await Promise.all([once(http.close(), 'close'), new Promise((resolve) => grpc.tryShutdown(resolve))]);
      clearTimeout(cutOff);
    },
  };
}
