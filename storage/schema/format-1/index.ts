// The tables of format 1. Once released, this folder never changes: a later format is a new migration.
import { accessKeys, adminLog, logins } from './access.js';
import { runDrift, runRows } from './runs.js';
import { links, metricPoints, records } from './signals.js';

export const FORMAT_1_TABLES = [records, links, metricPoints, runRows, runDrift, logins, accessKeys, adminLog];
