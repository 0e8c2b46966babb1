import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** Public recordings are not part of the project. Tests that read them are skipped where they are absent. */
const SAMPLE_DATA = resolve(process.env.SPANWAKE_SAMPLE_DATA ?? join(import.meta.dirname, '../../../shared/data'));

export const hasSampleData = existsSync(SAMPLE_DATA);
export const samplePath = (...parts: string[]) => join(SAMPLE_DATA, ...parts);
