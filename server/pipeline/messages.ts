import type { ProcessorOptions } from '../../processors/options.js';
import type { Connection } from '../../storage/database.js';
import type { RetentionPolicy } from '../../storage/rows/expiry.js';
import type { Segment } from '../../storage/spool/segment.js';

export interface WorkerSetup {
  collector: number;
  connection: Connection;
  options: ProcessorOptions;
  retention: RetentionPolicy;
  setAsideFolder: string;
}

export type Stage = 'storage' | 'analysis';

export type ToWorker =
  | { type: 'segment'; segment: Segment }
  /** Analyse what is in the segments up to this one now, however lately a run was last analysed. */
  | { type: 'hurry'; through: number }
  | { type: 'options'; options: ProcessorOptions };

export type FromWorker =
  | { type: 'ready' }
  | { type: 'stored'; segmentIds: number[] }
  | { type: 'analysed'; runs: number; scorable: number }
  /** Stored and analysed, so it can be deleted. */
  | { type: 'done'; segmentIds: number[] }
  /** Its file cannot be read, now or later. */
  | { type: 'unreadable'; segmentId: number }
  | { type: 'set-aside'; cause: string; path: string; frames: number }
  /** A stage failed and will be tried again, or with no fault, works again. */
  | { type: 'health'; stage: Stage; fault?: string }
  | { type: 'log'; level: 'warn' | 'error'; message: string; details: object };
