import { isAbsolute } from 'node:path';
import { z } from 'zod';
import { SUBJECT_KINDS, type ErasureRecord } from '../../model/erasure.js';
import { readActions } from '../../storage/admin-log.js';
import { keyRequestSchema } from '../access/keys.js';
import { backUp, restore } from '../backup.js';
import type { Collector } from '../collector.js';
import { forget } from '../forget/forget.js';
import { jsonBody } from './body.js';
import type { Api } from './context.js';

const id = z.string().min(1);
const forgetSchema = z.object({
  kind: z.enum(SUBJECT_KINDS),
  id,
  tenant: id.optional(),
  erase: z.boolean().default(false),
});
const folderSchema = z.object({ folder: z.string().refine(isAbsolute, 'expected an absolute path') });

/** The guard lets only administrators reach /api/admin. */
export function adminRoutes(app: Api, collector: Collector): void {
  const { keys } = collector.access;
  app.get('/api/admin/keys', async (context) => {
    await keys.refresh();
    return context.json(keys.list());
  });
  app.post('/api/admin/keys', async (context) =>
    context.json(await keys.add(await jsonBody(context, keyRequestSchema))),
  );
  app.post('/api/admin/keys/revoke', async (context) =>
    context.json(await keys.revoke((await jsonBody(context, z.object({ id }))).id)),
  );
  app.post('/api/admin/keys/clear', async (context) => {
    await keys.clear();
    return context.json({ cleared: true });
  });

  app.post('/api/admin/forget', async (context) => {
    const { erase, ...request } = await jsonBody(context, forgetSchema);
    return context.json(await forget(collector, request, erase ? context.var.caller.id : undefined));
  });
  app.get('/api/admin/erasures', async (context) => {
    const actions = await readActions<ErasureRecord>(collector.storage.database, 'forget');
    return context.json(actions.map(({ time, detail }) => ({ time, ...detail })));
  });

  app.post('/api/admin/backup', async (context) =>
    context.json(await backUp(collector, (await jsonBody(context, folderSchema)).folder)),
  );
  app.post('/api/admin/restore', async (context) =>
    context.json(await restore(collector, (await jsonBody(context, folderSchema)).folder)),
  );
}
