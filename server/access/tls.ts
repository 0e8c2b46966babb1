import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { messageOf, UserError } from '../../model/errors.js';
import type { Settings } from '../config/settings.js';

export interface Tls {
  cert: Buffer;
  key: Buffer;
}

export function readTls({ tlsCert, tlsKey }: Settings): Tls | undefined {
  if (!tlsCert && !tlsKey) return undefined;
  if (!tlsCert || !tlsKey) throw new UserError('TLS needs both --tls-cert and --tls-key.');
  try {
    const tls = { cert: readFileSync(tlsCert), key: readFileSync(tlsKey) };
    createSecureContext(tls);
    return tls;
  } catch (error) {
    throw new UserError(`--tls-cert and --tls-key must be a certificate and its key, as PEM: ${messageOf(error)}.`);
  }
}

/** The embedded engine has no TLS, so where TLS was asked for, its ports stay on this machine unless told otherwise. */
export function engineHost({ sqlHost, host, tlsCert }: Settings): string {
  return sqlHost ?? (tlsCert ? '127.0.0.1' : host);
}
