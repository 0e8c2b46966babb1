import * as barchart from '@grafana/grafana-foundation-sdk/barchart';
import type { Builder } from '@grafana/grafana-foundation-sdk/cog';
import * as common from '@grafana/grafana-foundation-sdk/common';
import * as dashboard from '@grafana/grafana-foundation-sdk/dashboard';
import * as nodegraph from '@grafana/grafana-foundation-sdk/nodegraph';
import * as stat from '@grafana/grafana-foundation-sdk/stat';
import * as table from '@grafana/grafana-foundation-sdk/table';
import * as timeseries from '@grafana/grafana-foundation-sdk/timeseries';
import { SERIES_COLOURS, type FilterName } from '../../model/dashboard.js';
import type { GrafanaPanel } from '../panels/run.js';
import { columnProperties, thresholds, UNITS } from './fields.js';
import { DATA_SOURCE, target } from './query.js';

/** Holds a time series to about this many steps, whatever the width of the screen. */
const MOST_STEPS = 120;
const PROSE = ['goal', 'answer', 'message', 'evidence', 'reason'];

const legend = (show: boolean): common.VizLegendOptionsBuilder =>
  new common.VizLegendOptionsBuilder()
    .showLegend(show)
    .displayMode(common.LegendDisplayMode.List)
    .placement(common.LegendPlacement.Bottom);
const tooltip = (): common.VizTooltipOptionsBuilder =>
  new common.VizTooltipOptionsBuilder().mode(common.TooltipDisplayMode.Multi).sort(common.SortOrder.Descending);
const palette = (): dashboard.FieldColorBuilder =>
  new dashboard.FieldColorBuilder().mode(dashboard.FieldColorModeId.PaletteClassic);
const plain = { build: () => thresholds() };

const KINDS: Record<GrafanaPanel['kind'], (panel: GrafanaPanel) => Builder<dashboard.Panel>> = {
  stat: ({ sql }) =>
    new stat.PanelBuilder()
      .withTarget(target(sql, 'table'))
      .reduceOptions(new common.ReduceDataOptionsBuilder().calcs(['last']))
      .textMode(common.BigValueTextMode.ValueAndName)
      .graphMode(common.BigValueGraphMode.None)
      .orientation(common.VizOrientation.Vertical)
      .thresholds(plain),

  table: ({ sql, columns }) => {
    const builder = new table.PanelBuilder()
      .withTarget(target(sql, 'table'))
      .thresholds(plain)
      .inspect(true)
      .minWidth(80);
    for (const { name, warnAbove } of columns) {
      const coloured = { id: 'custom.cellOptions', value: { type: common.TableCellDisplayMode.ColorText } };
      if (warnAbove !== undefined) builder.overrideByName(name, [coloured]);
      if (PROSE.includes(name)) builder.overrideByName(name, [{ id: 'custom.minWidth', value: 300 }]);
    }
    return builder;
  },

  bars: ({ sql, columns }) =>
    new barchart.PanelBuilder()
      .withTarget(target(sql, 'table'))
      .orientation(common.VizOrientation.Horizontal)
      .legend(legend(columns.length > 2))
      .tooltip(tooltip())
      .colorScheme(palette()),

  timeseries: ({ sql, columns, stacked }) => {
    const builder = new timeseries.PanelBuilder()
      .withTarget(target(sql, 'timeseries'))
      .maxDataPoints(MOST_STEPS)
      .interval('15s')
      .drawStyle(stacked ? common.GraphDrawStyle.Bars : common.GraphDrawStyle.Line)
      .stacking(
        new common.StackingConfigBuilder().mode(stacked ? common.StackingMode.Normal : common.StackingMode.None),
      )
      .fillOpacity(stacked ? 80 : 0)
      .showPoints(stacked ? common.VisibilityMode.Never : common.VisibilityMode.Always)
      .pointSize(3)
      .min(0)
      .legend(legend(true))
      .tooltip(tooltip())
      .colorScheme(palette());
    if (!columns.some(({ name }) => name === 'series')) return builder;
    // The plugin makes a field of each series, with the series' name as its label.
    builder.displayName('${__field.labels.series}').unit(UNITS[columns[2].unit]);
    for (const [name, fixedColor] of Object.entries(stacked ? SERIES_COLOURS : {})) {
      builder.overrideByRegexp(`/(^| )${name}$/`, [{ id: 'color', value: { mode: 'fixed', fixedColor } }]);
    }
    return builder;
  },

  waterfall: ({ sql }) => new dashboard.PanelBuilder().type('traces').withTarget(target(sql, 'traces')),

  graph: ({ sql, edgesSql = '' }) =>
    new nodegraph.PanelBuilder().targets([target(sql, 'table', 'nodes'), target(edgesSql, 'table', 'edges')]).nodes(
      new nodegraph.NodeOptionsBuilder()
        .mainStatUnit('calls')
        .secondaryStatUnit('ms')
        .arcs([
          new nodegraph.ArcOptionBuilder().field('arc__succeeded').color('green'),
          new nodegraph.ArcOptionBuilder().field('arc__failed').color('red'),
        ]),
    ),
};

export function renderPanel(panel: GrafanaPanel, id: number, filters: readonly FilterName[]): dashboard.Panel {
  const { title, description, kind, columns, width, height, empty } = panel;
  const built = KINDS[kind](panel).build();
  const { defaults = {}, overrides = [] } = built.fieldConfig ?? {};
  const isPivoted = columns.some(({ name }) => name === 'series');
  const own = (isPivoted ? [] : columns).map((column) => ({
    matcher: { id: 'byName', options: column.name },
    properties: columnProperties(column, filters),
  }));
  // In a chart, this text would also stand for each gap in a tooltip.
  const gaps = isPivoted
    ? [{ matcher: { id: 'byType', options: 'number' }, properties: [{ id: 'noValue', value: '–' }] }]
    : [];
  return {
    ...built,
    id,
    title,
    description: kind === 'stat' ? `${description}\n\nIf it is empty: ${empty}` : description,
    datasource: DATA_SOURCE,
    gridPos: { x: 0, y: 0, w: width, h: height },
    fieldConfig: { defaults: { ...defaults, noValue: empty }, overrides: [...overrides, ...own, ...gaps] },
  };
}
