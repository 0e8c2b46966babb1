import { borrow, giveBack } from '../model/bytes/buffer-pool.js';
import { RECORD_LAYOUT } from './columns/layout.js';
import { nativeBlock, USUAL_ROW_BYTES } from './columns/native-block.js';
import { SpooledColumns } from './columns/spooled-columns.js';
import type { Database } from './database.js';
import { LINK_COLUMNS } from './rows/link-row.js';
import { METRIC_COLUMNS } from './rows/metric-row.js';
import { SPOOLED_TABLES, type Section } from './spool/frame.js';

const ROW_COLUMNS = { metric_points: METRIC_COLUMNS, links: LINK_COLUMNS };

/** ClickHouse refuses an insert that touches over 100 partitions. */
const MOST_MONTHS = 24;

/**
 * Inserts spooled rows. Links go last: whoever finds a link finds its records. Doing it twice is harmless, because
 * every table keeps one row for a key.
 */
export async function insertSections(database: Database, sections: Section[]): Promise<void> {
  for (const table of SPOOLED_TABLES) {
    const own = sections.filter((section) => section.table === table);
    for (const group of inMonthGroups(own, (section) => section.month)) {
      if (table === 'records') await insertRecords(database, group);
      else
        await database.insertEncoded(
          table,
          ROW_COLUMNS[table],
          'RowBinary',
          group.map(({ bytes }) => bytes),
        );
    }
  }
}

async function insertRecords(database: Database, sections: Section[]): Promise<void> {
  const memory = borrow(sections.reduce((sum, { rows }) => sum + rows * USUAL_ROW_BYTES, 0));
  const columns = sections.map(({ bytes, rows }) => new SpooledColumns(bytes, rows));
  await database.insertEncoded('records', Object.keys(RECORD_LAYOUT), 'Native', nativeBlock(columns, memory));
  giveBack(memory);
}

/** Splits items so that no group spans too many partitions. */
export function inMonthGroups<T>(items: T[], monthOf: (item: T) => number): T[][] {
  const groupOfMonth = new Map<number, number>();
  const groups: T[][] = [];
  for (const item of items) {
    const month = monthOf(item);
    if (!groupOfMonth.has(month)) groupOfMonth.set(month, Math.floor(groupOfMonth.size / MOST_MONTHS));
    (groups[groupOfMonth.get(month) as number] ??= []).push(item);
  }
  return groups;
}
