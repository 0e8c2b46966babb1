import { Agent, request as httpRequest } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, credentials, status } from '@grpc/grpc-js';
import type { Request, Transport } from './corpora/corpus.js';

export interface Endpoints {
  http: string;
  grpc: string;
}

const SENDERS = 4;
const RETRY_MS = 200;
const EXPORT = '/opentelemetry.proto.collector.trace.v1.TraceService/Export';

/** Sends ready-made requests as an exporter would, and tries again when told to. */
export class Sender {
  private readonly agent = new Agent({ keepAlive: true });
  private readonly grpc?: Client;
  private readonly url: string;
  private readonly contentType: string;

  constructor(endpoints: Endpoints, transport: Transport, signal = 'traces') {
    this.url = `${endpoints.http}/v1/${signal}`;
    this.contentType = transport === 'json' ? 'application/json' : 'application/x-protobuf';
    if (transport === 'grpc') this.grpc = new Client(new URL(endpoints.grpc).host, credentials.createInsecure());
  }

  async send(body: Buffer): Promise<void> {
    while (!(await (this.grpc ? this.overGrpc(this.grpc, body) : this.overHttp(body)))) await sleep(RETRY_MS);
  }

  /** As fast as they are acknowledged, a few at a time. */
  async sendAll(requests: Request[], senders = SENDERS): Promise<void> {
    const queue = requests.values();
    const work = async (): Promise<void> => {
      for (const { body } of queue) await this.send(body);
    };
    await Promise.all(Array.from({ length: senders }, work));
  }

  close(): void {
    this.agent.destroy();
    this.grpc?.close();
  }

  private overGrpc(client: Client, body: Buffer): Promise<boolean> {
    const same = (bytes: Buffer): Buffer => bytes;
    return new Promise((resolve, reject) => {
      client.makeUnaryRequest(EXPORT, same, same, body, (error) =>
        error && error.code !== status.UNAVAILABLE ? reject(error) : resolve(!error),
      );
    });
  }

  private overHttp(body: Buffer): Promise<boolean> {
    const options = { method: 'POST', agent: this.agent, headers: { 'Content-Type': this.contentType } };
    return new Promise((resolve, reject) => {
      httpRequest(this.url, options, (response) => {
        const { statusCode } = response.resume();
        if (statusCode === 200 || statusCode === 503 || statusCode === 429) resolve(statusCode === 200);
        else reject(new Error(`${this.url} answered ${statusCode}`));
      })
        .on('error', reject)
        .end(body);
    });
  }
}
