import { setImmediate as nextTurn } from 'node:timers/promises';
import { DEFAULT_REQUEST_MIB, mebibytes } from '../../model/limits.js';
import type { Signal } from '../../model/vocabulary.js';
import { halve, RECORD_NOUNS, requestOf, resourceLists, type ResourceList } from './otlp-request.js';
import type { Report, Skip } from './report.js';
import type { Answer, Sender } from './sender.js';

const BATCH_BYTES = mebibytes(2);

/** Records from one place in a source. */
export interface Parcel extends ResourceList {
  report: Report;
  at: Skip['at'];
}

/** Gathers all sources' records into requests of a good size, and books each answer against the line that caused it. */
export class Outbox {
  readonly sender: Sender;
  private parcels: Parcel[] = [];
  private bytes = 0;
  /** One request travels while the next is gathered. */
  private travelling: Promise<void> = Promise.resolve();

  constructor(sender: Sender) {
    this.sender = sender;
  }

  async add(parcel: Parcel): Promise<void> {
    this.parcels.push(parcel);
    this.bytes += parcel.items.length;
    // A source that reads without waiting would keep the request before from travelling, and Ctrl-C from being heard.
    await (this.bytes >= BATCH_BYTES ? this.dispatch() : nextTurn());
  }

  async flush(): Promise<void> {
    await this.dispatch();
    await this.travelling;
  }

  private async dispatch(): Promise<void> {
    const earlier = this.travelling;
    // Followed sources dispatch side by side, and those that wait for the same request share the next.
    this.travelling = earlier.then(() => this.sendGathered());
    // A failure is thrown by every later wait.
    this.travelling.catch(() => {});
    await earlier;
  }

  private async sendGathered(): Promise<void> {
    const { parcels } = this;
    this.parcels = [];
    this.bytes = 0;
    for (const signal of new Set(parcels.map((parcel) => parcel.signal))) {
      await this.send(
        signal,
        parcels.filter((parcel) => parcel.signal === signal),
      );
    }
  }

  private async send(signal: Signal, parcels: Parcel[]): Promise<void> {
    const request = requestOf(
      signal,
      parcels.map((parcel) => parcel.items),
    );
    const answer = await this.post(signal, request);
    const records = parcels.reduce((sum, parcel) => sum + parcel.records, 0);
    const rejected = answer.refusal ? records : answer.rejected;
    if (rejected > 0 && parcels.length > 1) {
      // The answer does not say which line is at fault. What is sent twice is stored once.
      const middle = parcels.length >> 1;
      await this.send(signal, parcels.slice(0, middle));
      return this.send(signal, parcels.slice(middle));
    }
    const [{ report, at }] = parcels;
    const halves = answer.refusal === 'too-large' ? halve(request) : undefined;
    if (halves) {
      for (const half of halves) await this.send(signal, [{ ...resourceLists(half)[0], report, at }]);
      return;
    }
    for (const parcel of parcels) parcel.report.take(RECORD_NOUNS[signal], parcel.records - rejected);
    report.rejected += rejected;
    if (rejected > 0) report.skip(at, `the collector rejected ${rejected} of ${records}: ${answer.message}`);
  }

  private async post(signal: Signal, request: Buffer): Promise<Answer> {
    if (request.length <= mebibytes(DEFAULT_REQUEST_MIB)) return this.sender.post(signal, request);
    return { refusal: 'too-large', rejected: 0, message: `One record is over ${DEFAULT_REQUEST_MIB} MiB.` };
  }
}
