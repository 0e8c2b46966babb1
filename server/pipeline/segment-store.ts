import type { Database } from '../../storage/database.js';
import { readLinkRows } from '../../storage/rows/link-row.js';
import { sectionsOf, type Section } from '../../storage/spool/frame.js';
import { readUnlessLost, type Segment } from '../../storage/spool/segment.js';
import { DAMAGED, type SetAside } from '../../storage/spool/set-aside.js';
import { insertSections } from '../../storage/writer.js';
import type { FromWorker } from './messages.js';
import { allButOffenders } from './offenders.js';

export interface Stored {
  frames: Section[][];
  /** The borrowed memory that they lie in. */
  memory: Buffer[];
}

/** Takes each frame of a segment to ClickHouse, or else to the set-aside folder. */
export class SegmentStore {
  private readonly database: Database;
  private readonly setAside: SetAside;
  private readonly tell: (message: FromWorker) => void;

  constructor(database: Database, setAside: SetAside, tell: (message: FromWorker) => void) {
    this.database = database;
    this.setAside = setAside;
    this.tell = tell;
  }

  async insert(segments: Segment[]): Promise<Stored> {
    const contents = [];
    for (const segment of segments) contents.push({ segment, content: await readUnlessLost(segment.path) });
    const frames = contents.flatMap(({ content }) => content?.frames ?? []);
    const refused = await allButOffenders(frames, (some) => insertSections(this.database, some.flatMap(sectionsOf)));

    for (const cause of new Set(refused.values())) {
      const own = frames.filter((frame) => refused.get(frame) === cause);
      await this.keep(own, cause);
    }
    for (const { segment, content } of contents) {
      if (!content) this.tell({ type: 'unreadable', segmentId: segment.id });
      if (content?.damaged.length) await this.keep(content.damaged, DAMAGED);
      if (!content?.tornBytes) continue;
      const details = { path: segment.path, bytes: content.tornBytes };
      this.tell({ type: 'log', level: 'warn', message: 'skipped a torn write', details });
    }
    const memory = contents.flatMap(({ content }) => content?.memory ?? []);
    return { frames: frames.filter((frame) => !refused.has(frame)).map(sectionsOf), memory };
  }

  /** Sets aside one frame of each of these stored traces, which is enough for a retry to analyse them again. */
  async keepForAnalysis(segments: Segment[], tenant: string, traceIds: string[]): Promise<void> {
    const wanted = new Set(traceIds);
    const found: Buffer[] = [];
    for (const segment of segments) {
      if (wanted.size === 0) break;
      for (const frame of (await readUnlessLost(segment.path))?.frames ?? []) {
        const links = sectionsOf(frame).flatMap(({ table, bytes }) => (table === 'links' ? readLinkRows(bytes) : []));
        const hits = links.filter((link) => link.tenant === tenant && wanted.delete(link.traceId));
        if (hits.length > 0) found.push(frame);
      }
    }
    if (found.length > 0) await this.keep(found, 'analysis');
  }

  private async keep(frames: Buffer[], cause: string): Promise<void> {
    this.tell({ type: 'set-aside', cause, frames: frames.length, path: await this.setAside.keep(frames, cause) });
  }
}
