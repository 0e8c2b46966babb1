import { PIPELINE_TENANT } from '../../../model/vocabulary.js';
import { unexpired } from '../../rows/expiry.js';
import { visibleTenant, type View } from '../view.js';

/** The points are gauges and deltas, so no window is needed, and a filter on `time` reads only its hours. */
export const PIPELINE_VIEW: View = {
  name: 'pipeline',
  comment: "The collectors' own figures, every 15 seconds. Only a login that sees every tenant sees these.",
  columns: [
    ['collector', 'String', "The collector's host name and id", "t.attributes['collector']"],
    ['time', "DateTime64(9, 'UTC')", 'When it was measured'],
    [
      'interval_s',
      'Float64',
      'Seconds since the figures before',
      "dateDiff('millisecond', t.start_time, t.time) / 1000",
    ],
    [
      'name',
      'String',
      '`spanwake.` and then `accepted`, `rejected`, `refused`, `spool.size`, `analysis.lag` or `drift.lag`',
    ],
    [
      'detail',
      'String',
      'The signal that was accepted or rejected, or why requests were refused',
      "t.attributes['detail']",
    ],
    ['value', 'Float64', 'Records or requests in the interval, bytes, or milliseconds', 'ifNull(t.value, 0)'],
  ],
  from: `metric_points AS t FINAL WHERE t.tenant = '${PIPELINE_TENANT}' AND ${unexpired('t.')} AND ${visibleTenant('t.tenant')}`,
};
