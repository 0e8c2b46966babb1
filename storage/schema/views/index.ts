import type { View } from '../view.js';
import { DRIFT_VIEW } from './drift.js';
import { FINDINGS_VIEW } from './findings.js';
import { METRICS_VIEW } from './metrics.js';
import { PIPELINE_VIEW } from './pipeline.js';
import { RECORD_VIEWS } from './records.js';
import { RUN_PART_VIEWS } from './run-parts.js';
import { RUN_TIMINGS_VIEW } from './run-timings.js';
import { RUN_VIEWS } from './runs.js';

/** The public SQL. */
export const VIEWS: View[] = [
  ...RUN_VIEWS,
  ...RUN_PART_VIEWS,
  RUN_TIMINGS_VIEW,
  FINDINGS_VIEW,
  DRIFT_VIEW,
  METRICS_VIEW,
  ...RECORD_VIEWS,
  PIPELINE_VIEW,
];
