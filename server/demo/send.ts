import { DEMO_TENANT } from '../../model/vocabulary.js';
import type { Ingest } from '../ingest/ingest.js';
import { samplesUntil } from './samples.js';

/** Sends the samples the way that any runtime's records come in. Returns how many runs they hold. */
export async function sendSamples(ingest: Ingest): Promise<number> {
  const { runs, traces, metrics } = samplesUntil(Date.now());
  for (const request of [traces, metrics]) {
    await ingest.accept({ body: Buffer.from(JSON.stringify(request)), encoding: 'json' }, DEMO_TENANT);
  }
  return runs;
}
