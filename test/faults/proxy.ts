import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

/** A TCP proxy on loopback, between a collector and its ClickHouse. */
export class FaultyProxy {
  url = '';
  mode: 'pass' | 'down' | 'slow' | 'hang' = 'pass';
  /** The connection of the next insert into this table is dropped when ClickHouse has answered it. */
  dropAfterInsertInto?: string;
  /** Changes the bytes that begin a request. */
  rewrite?: (head: string) => string;
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer((socket) => this.relay(socket));
  private targetPort = 0;

  async start(targetPort: number) {
    this.targetPort = targetPort;
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  cut() {
    for (const socket of this.sockets) socket.destroy();
  }

  close() {
    this.cut();
    this.server.close();
  }

  private relay(client: Socket) {
    if (this.mode === 'down') return client.resetAndDestroy();
    const server = connect(this.targetPort, '127.0.0.1');
    let table: string | undefined;
    this.sockets.add(client);
    client.on('error', () => {}).on('close', () => this.sockets.delete(client));
    server.on('error', () => {});
    void this.copy(client, server, (chunk) => {
      if (chunk.toString('latin1', 0, 7) !== 'POST /?') return chunk;
      const head = chunk.toString('latin1');
      table = /INSERT\+INTO\+(\w+)/.exec(head)?.[1];
      return Buffer.from(this.rewrite?.(head) ?? head, 'latin1');
    });
    void this.copy(server, client, (chunk) => {
      if (!table || table !== this.dropAfterInsertInto || !chunk.includes('200 OK')) return chunk;
      this.dropAfterInsertInto = undefined;
      throw new Error('dropped');
    });
  }

  private async copy(from: Socket, to: Socket, change: (chunk: Buffer) => Buffer) {
    try {
      for await (const chunk of from) {
        if (this.mode === 'slow') await sleep(300);
        while (this.mode === 'hang') await sleep(50);
        if (!to.write(change(chunk))) await once(to, 'drain');
      }
      to.end();
    } catch {
      to.destroy();
    }
  }
}
