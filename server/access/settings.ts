import { z } from 'zod';
import { setting, structured } from '../config/setting.js';

const path = z.string().min(1).optional();

export const ACCESS_SETTINGS = {
  bootstrapKey: setting(
    z
      .string()
      .trim()
      .regex(/^[!-~]{16,}$/, 'expected 16 or more characters with no spaces, as `openssl rand -hex 24` gives')
      .optional(),
    'KEY',
    'a key that may ingest and read in the default tenant, for a container',
    { secret: true },
  ),
  tlsCert: setting(path, 'FILE', 'serve HTTP and gRPC over TLS with this certificate chain (PEM)'),
  tlsKey: setting(path, 'FILE', "the certificate's private key (PEM)"),
  sqlHost: setting(path, 'HOST', "where the embedded engine's ports listen (default: --host, or 127.0.0.1 with TLS)"),
  tenantLogins: setting(
    structured(z.record(z.string(), z.strictObject({ user: z.string().min(1), password: z.string() }))).optional(),
    'YAML',
    "on a server: each tenant's read-only login, as {acme: {user: …, password: …}}",
    { secret: true },
  ),
};
