import { once } from 'node:events';
import { connect, createServer, isIPv6, type AddressInfo } from 'node:net';
import { UserError } from '../model/errors.js';

/** Checks that a port is free and returns it. Port 0 gives any free one. `option` is how the user changes it. */
export async function claimPort(host: string, port: number, option: string): Promise<number> {
  const server = createServer().listen(port, host);
  try {
    await once(server, 'listening');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new UserError(
      code === 'EADDRINUSE'
        ? `Port ${port} on ${host} is in use. Stop what holds it, or choose another with ${option}.`
        : `Cannot listen on ${host}:${port} (${message}). Check --host and ${option}.`,
    );
  }
  const claimed = (server.address() as AddressInfo).port;
  await once(server.close(), 'close');
  return claimed;
}

export async function acceptsConnections(host: string, port: number): Promise<boolean> {
  const socket = connect(port, reachable(host));
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

/** `host:port`, with an IPv6 address in brackets. */
export function hostAndPort(host: string, port: number): string {
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

/** The URL at which this machine reaches a listener. */
export function httpUrl(host: string, port: number): string {
  return `http://${hostAndPort(reachable(host), port)}`;
}

function reachable(host: string): string {
  return host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host;
}
