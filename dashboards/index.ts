import type { Dashboard } from './panel.js';
import { COST } from './panels/cost.js';
import { DRIFT } from './panels/drift.js';
import { GOVERNANCE } from './panels/governance.js';
import { OVERVIEW } from './panels/overview.js';
import { PIPELINE } from './panels/pipeline.js';
import { TOOLS } from './panels/tools.js';

/** Those that both Grafana and the portal draw. */
export const DASHBOARDS: Dashboard[] = [OVERVIEW, DRIFT, GOVERNANCE, COST, TOOLS, PIPELINE];
