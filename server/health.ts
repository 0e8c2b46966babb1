// What is wrong with the collector, in sentences. Those for the probes name no path or address: they need no key.
import { formatNumber } from '../model/format.js';
import type { Collector } from './collector.js';

const MOST_FAILED_STARTS = 3;

/** Why the collector's own parts are not running, although it has tried. */
export function whyBroken({ pipeline, watch }: Collector): string[] {
  return sentences([
    [pipeline.failedStarts >= MOST_FAILED_STARTS, "The pipeline's worker does not start."],
    [watch.failedStarts >= MOST_FAILED_STARTS, 'The embedded ClickHouse does not start.'],
  ]);
}

/** Why senders are turned away. A failing ClickHouse is no reason: the spool is there for that. */
export function whyRefusing({ spool }: Collector): string[] {
  return sentences([
    [spool.full, 'The spool is full, so senders are told to retry.'],
    [spool.fault !== undefined, 'The spool cannot be written, so senders are told to retry. Check the disk.'],
  ]);
}

/** All of it, for `spanwake status`. */
export function problemsOf(collector: Collector): string[] {
  const { fault } = collector.pipeline;
  const { files, bytes } = collector.spool.setAside;
  const causes = [...new Set(files.map(({ cause }) => cause))].join(', ');
  const setAside = `${formatNumber(bytes)} bytes of acknowledged records are set aside (${causes}).`;
  return [
    ...whyBroken(collector),
    ...whyRefusing(collector),
    ...sentences([
      [fault !== undefined, `ClickHouse is failing: ${fault}`],
      [files.length > 0, `${setAside} See \`spanwake set-aside\`.`],
    ]),
  ];
}

function sentences(checks: [holds: boolean, sentence: string][]): string[] {
  return checks.filter(([holds]) => holds).map(([, sentence]) => sentence);
}
