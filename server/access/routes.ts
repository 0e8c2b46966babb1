import { z } from 'zod';
import type { Api } from '../api/context.js';
import { jsonBody } from './json-body.js';
import { keyRequestSchema, type Keys } from './keys.js';

export function keyRoutes(app: Api, keys: Keys): void {
  app.get('/api/admin/keys', async (context) => {
    await keys.refresh();
    return context.json(keys.list());
  });
  app.post('/api/admin/keys', async (context) =>
    context.json(await keys.add(await jsonBody(context, keyRequestSchema))),
  );
  app.post('/api/admin/keys/revoke', async (context) => {
    const { id } = await jsonBody(context, z.object({ id: z.string() }));
    return context.json(await keys.revoke(id));
  });
  app.post('/api/admin/keys/clear', async (context) => {
    await keys.clear();
    return context.json({ cleared: true });
  });
}
