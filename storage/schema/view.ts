import { DEMO_TENANT } from '../../model/vocabulary.js';
import { VALUE_END } from '../columns/shape.js';

/** Without an expression, the column is selected by its name. */
export type ViewColumn = [name: string, type: string, comment: string, expression?: string];

/** A public view. It is right before any merge, and shows a login only its own tenants. */
export interface View {
  name: string;
  comment: string;
  columns: ViewColumn[];
  /** All that follows FROM. Columns are taken from the alias `t` unless they have an expression. */
  from: string;
  settings?: string[];
}

/** In the logins table: every tenant but the demo's. */
export const ALL_TENANTS = '*';

const GRANTED = 'FROM logins FINAL WHERE login = currentUser() AND granted';

/** A view reads with its definer's rights, so this condition is what keeps tenants apart. */
export function visibleTenant(column = 'tenant'): string {
  const tenants = `(SELECT groupArray(tenant) ${GRANTED})`;
  // The search of the list comes last, as it is the slower test and is skipped for rows that pass the first.
  return `((has(${tenants}, '${ALL_TENANTS}') AND ${column} != '${DEMO_TENANT}')
    OR has(${tenants}, ${column}))`;
}

export const COMMON_COLUMNS: ViewColumn[] = [
  ['tenant', 'String', 'The tenant of the key that sent it; `default` without keys'],
  ['service', 'String', "The resource's `service.name`"],
  ['environment', 'String', "The resource's `deployment.environment.name`"],
];

/** For a column that is stored with a dictionary. As a String it would be spelt out for every row, to be grouped. */
export const LABEL = 'LowCardinality(String)';

/**
 * The map of a stored list of attributes. Each text value stands in `text` or in `common`, and is empty or missing in the
 * other. When the text has expired, those keys are left out.
 */
export function attributeMap(shape: string, plain: string, text: string, common: string): string {
  const plainValues = `arrayPopBack(splitByString('\\x${VALUE_END.toString(16)}', ${plain}))`;
  const commonValues = `arrayResize(CAST(${common}, 'Array(String)'), length(${text}))`;
  const values = `arrayConcat(${plainValues}, arrayMap((own, shared) -> concat(own, shared), ${text}, ${commonValues}))`;
  const count = `length(${plainValues}) + length(${text})`;
  return `mapFromArrays(arraySlice(splitByChar('\\0', toString(${shape})), 2, ${count}), ${values})`;
}

/** A run and its score lie on one shard. A read-only login cannot say so, but a view can. */
const JOIN_ON_SHARDS = "distributed_product_mode = 'local'";

export function createView({ name, comment, columns, from, settings = [] }: View, sharded = false): string {
  const own = sharded ? [...settings, JOIN_ON_SHARDS] : settings;
  const declared = columns.map(([column, type, about]) => `  \`${column}\` ${type} COMMENT ${quoted(about)}`);
  const selected = columns.map(([column, , , expression]) => `  ${expression ?? `t.${column}`} AS \`${column}\``);
  return `CREATE OR REPLACE VIEW ${name} (
${declared.join(',\n')}
)
DEFINER = CURRENT_USER SQL SECURITY DEFINER
AS (SELECT
${selected.join(',\n')}
FROM ${from}${own.length > 0 ? `\nSETTINGS ${own.join(', ')}` : ''})
COMMENT ${quoted(comment)}`;
}

function quoted(text: string): string {
  return `'${text.replace(/['\\]/g, '\\$&')}'`;
}
