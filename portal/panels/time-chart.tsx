import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import uPlot from 'uplot';
import type { PanelData, PanelInfo } from '../../model/dashboard.js';
import { formatTime } from '../../model/format.js';
import { useTheme } from '../shell/theme.js';
import { setParams } from '../shell/url-state.js';
import { Swatch } from '../ui/facts.js';
import { useSize } from '../ui/use-size.js';
import { formatValue } from './cell.js';
import { chartOf } from './chart-options.js';
import { toSeries } from './series.js';

const MOST_IN_TOOLTIP = 8;

/** Dragging across it sets the dashboard's time range. A click on a name in the legend shows that series alone. */
export function TimeChart({ panel, data }: { panel: PanelInfo; data: PanelData }): ReactNode {
  const { times, series } = useMemo(() => toSeries(data), [data]);
  const [alone, setAlone] = useState<string>();
  const shown = useMemo(() => {
    const chosen = series.filter(({ name }) => name === alone);
    return chosen.length ? chosen : series;
  }, [series, alone]);
  const [hover, setHover] = useState<{ step: number; left: number }>();
  const [frame, { width, height }] = useSize();
  const host = useRef<HTMLDivElement>(null);
  const theme = useTheme();

  useEffect(() => {
    if (!width) return;
    const [options, values] = chartOf(data, times, shown, panel.stacked ?? false);
    const timeAt = (plot: uPlot, left: number): number => Math.round(plot.posToVal(left, 'x'));
    const setCursor = (plot: uPlot): void => {
      const { left = -1 } = plot.cursor;
      const step = Math[panel.stacked ? 'floor' : 'round']((timeAt(plot, left) - times[0]) / data.stepMs);
      setHover(left < 0 || step >= times.length ? undefined : { step, left: left + plot.over.offsetLeft });
    };
    const setSelect = (plot: uPlot): void => {
      const { left, width } = plot.select;
      const range = { since: timeAt(plot, left), until: timeAt(plot, left + width) };
      if (width > 0) setParams(range, { replace: false });
    };
    const hooks = { setCursor: [setCursor], setSelect: [setSelect] };
    const plot = new uPlot({ ...options, width, height, hooks }, values, host.current!);
    return () => plot.destroy();
  }, [data, times, shown, panel.stacked, width, height, theme]);

  const hovered = hover ? shown.filter(({ values }) => (values[hover.step] ?? null) !== null) : [];
  return (
    <div className="chart">
      <div className="plot" ref={frame}>
        <div ref={host} role="img" aria-label={`${panel.title}: ${series.map(({ name }) => name).join(', ')}`} />
        {hover && hovered.length > 0 && (
          <div
            className="tooltip"
            style={hover.left < width / 2 ? { left: hover.left + 12 } : { right: width - hover.left + 12 }}
          >
            <div className="faint">{formatTime(times[hover.step])}</div>
            {hovered.slice(0, MOST_IN_TOOLTIP).map(({ name, hue, unit, values }) => (
              <div key={name} className="row">
                <Swatch hue={hue} />
                <span className="clip">{name}</span>
                <strong className="number push">{formatValue(values[hover.step], unit)}</strong>
              </div>
            ))}
          </div>
        )}
      </div>
      <div className="legend">
        {series.map((one) => (
          <button
            key={one.name}
            type="button"
            className="row"
            aria-pressed={shown.includes(one)}
            onClick={() => setAlone(alone === one.name ? undefined : one.name)}
          >
            <Swatch hue={shown.includes(one) ? one.hue : 'line-strong'} />
            <span className="clip">{one.name}</span>
          </button>
        ))}
      </div>
    </div>
  );
}
