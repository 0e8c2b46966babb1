import { CALIBRATED_SHARES, type DriftCalibration, THRESHOLDS } from '../model/drift.js';
import { type Reader, tenantCondition } from './reader.js';

export interface CalibrationFilter {
  sinceMs: number;
  service?: string;
  topology?: string;
  agent?: string;
}

const BINS = 20;

/** How the scores are spread, and what each threshold would flag. For an agent it counts turns, else runs. */
export async function driftCalibration(reader: Reader, filter: CalibrationFilter): Promise<DriftCalibration> {
  const { sinceMs, service = null, topology = null, agent = null } = filter;
  const scope = tenantCondition(reader);
  const level = agent === null ? 'run' : 'turn';
  // Scores have four decimals, so there are few distinct ones.
  const query = `
    SELECT score, toUInt32(count()) AS count
    FROM drift
    WHERE ${scope.sql} AND source = 'spanwake' AND level = {level:String}
      AND run_start_time >= fromUnixTimestamp64Milli({sinceMs:Int64})
      AND service = ifNull({service:Nullable(String)}, service)
      AND run_name = ifNull({topology:Nullable(String)}, run_name)
      AND agent = ifNull({agent:Nullable(String)}, agent)
    GROUP BY score
    ORDER BY score DESC`;
  const rows = await reader.database.rows<{ score: number; count: number }>(query, {
    ...scope.params,
    level,
    sinceMs,
    service,
    topology,
    agent,
  });

  const countOf = (test: (score: number) => boolean): number =>
    rows.reduce((sum, { score, count }) => sum + (test(score) ? count : 0), 0);
  const scored = countOf(() => true);
  const thresholdFor = (share: number): number | null => {
    let above = 0;
    // With fewer scores than this, the share is less than one of them.
    return scored < 1 / share ? null : rows.find(({ count }) => (above += count) > share * scored)!.score;
  };
  return {
    level,
    scored,
    histogram: Array.from({ length: BINS }, (_, bin) => ({
      upTo: (bin + 1) / BINS,
      count: countOf((score) => (bin === 0 || score > bin / BINS) && score <= (bin + 1) / BINS),
    })),
    thresholds: Object.entries(THRESHOLDS).map(([name, threshold]) => {
      const expectedShare = CALIBRATED_SHARES[name as keyof typeof THRESHOLDS];
      return {
        name,
        threshold,
        flagged: countOf((score) => score > threshold),
        expectedShare,
        thresholdForShare: thresholdFor(expectedShare),
      };
    }),
  };
}
