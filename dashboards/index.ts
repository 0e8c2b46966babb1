import type { Dashboard } from './panel.js';
import { OVERVIEW } from './panels/overview.js';

/** Those that both Grafana and the portal draw. */
export const DASHBOARDS: Dashboard[] = [OVERVIEW];
