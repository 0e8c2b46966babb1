import { useVirtualizer } from '@tanstack/react-virtual';
import { ZoomOut } from 'lucide-react';
import { useEffect, useMemo, useRef, useState, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react';
import { formatDuration, plural } from '../../model/format.js';
import { useRun } from '../run/run-view.js';
import { useKeys, type KeyBindings } from '../shell/keys.js';
import { setParams, useParams } from '../shell/url-state.js';
import { withoutZeros } from '../text/format.js';
import { SearchField, Segments } from '../ui/controls.js';
import { Notice } from '../ui/notice.js';
import { useSize } from '../ui/use-size.js';
import { foldsOver, laneId, laneRows, matcher, noiseIn, treeRows, type StepTest } from './rows.js';
import { ticksOf, wholeRun, type TimeWindow } from './time-window.js';
import { WaterfallRow } from './waterfall-row.js';

/** In pixels, as in waterfall.css. The tabs and the ruler stay in view above the rows. */
const ROW_HEIGHT = 26;
const STUCK_HEIGHT = 38 + 26;
const TICK_ROOM = 52;

function Ruler({ shown, count, noise }: { shown: TimeWindow; count: number; noise: number }): ReactNode {
  const [track, { width }] = useSize();
  const all = useParams().spans === 'all';
  return (
    <div className="span-row ruler">
      <span className="row name">
        {plural(count, 'span')}
        {noise > 0 && (
          <button type="button" className="link clip" onClick={() => setParams({ spans: all ? '' : 'all' })}>
            {all ? 'Hide' : 'Show'} {plural(noise, 'framework span')}
          </button>
        )}
      </span>
      <span className="track" ref={track} aria-hidden>
        {ticksOf(shown, Math.max(width / TICK_ROOM, 1)).map((tick) => (
          <span key={tick} style={{ left: `${(tick / shown.durationMs) * 100}%` }}>
            {tick ? withoutZeros(formatDuration(tick)) : 0}
          </span>
        ))}
      </span>
      <span className="number">Time</span>
      <span className="number">Tokens</span>
      <span className="number">Cost</span>
    </div>
  );
}

/** Only the rows in view are drawn. It scrolls with the page, `above` pixels from the top of `scroller`. */
export function Waterfall({ scroller, above }: { scroller: HTMLElement | null; above: number }): ReactNode {
  const { detail, selected, settledSpan, select, stepOf } = useRun();
  const { steps } = detail;
  const { group = 'tree', find = '', spans } = useParams();
  const inLanes = group === 'lanes';
  const [folded, setFolded] = useState(new Set<string>());
  const [zoomed, setZoomed] = useState<string>();
  const noise = useMemo(() => noiseIn(steps), [steps]);
  const chosenNoise = noise.has(selected) && selected;
  const rows = useMemo(() => {
    const isShown: StepTest = (_, step) => spans === 'all' || !noise.has(step) || step === chosenNoise;
    return (inLanes ? laneRows : treeRows)(steps, folded, find ? matcher(find) : isShown);
  }, [inLanes, steps, folded, find, spans, noise, chosenNoise]);
  const whole = useMemo(() => wholeRun(steps), [steps]);
  const shown = steps[stepOf(zoomed) ?? -1] ?? whole;
  const withFinding = useMemo(() => new Set(detail.findings.map(({ step }) => step)), [detail]);
  const leftGoal = useMemo(() => new Set(detail.drift.map((one) => one.drifted && one.evidenceSpanId)), [detail]);
  const current = useMemo(() => {
    const own = rows.findIndex((row) => row.step === selected && !row.lane);
    return own >= 0 ? own : rows.findIndex((row) => row.id === laneId(steps[selected].agent));
  }, [rows, steps, selected]);

  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller,
    estimateSize: () => ROW_HEIGHT,
    initialOffset: () => scroller?.scrollTop ?? 0,
    scrollMargin: above + STUCK_HEIGHT,
    scrollPaddingStart: STUCK_HEIGHT + ROW_HEIGHT,
    scrollPaddingEnd: ROW_HEIGHT,
    overscan: 12,
  });

  // A span that is chosen elsewhere is unfolded and brought into view; one that only moves as the run grows is not.
  const { spanId } = steps[selected];
  const toReveal = useRef(false);
  useEffect(() => {
    toReveal.current = settledSpan !== undefined || selected > 0;
    const over = new Set(foldsOver(steps, selected));
    if (!inLanes && !folded.isDisjointFrom(over)) setFolded(folded.difference(over));
  }, [spanId, inLanes]);
  useEffect(() => {
    if (!toReveal.current || current < 0) return;
    toReveal.current = false;
    virtualizer.scrollToIndex(current);
  });

  const fold = (id: string, away: boolean): void => setFolded(folded[away ? 'union' : 'difference'](new Set([id])));
  function move(by: number): void {
    let next = Math.max(current + by, 0);
    if (rows[next]?.lane && rows[next].open) next += by || 1;
    if (rows[next]) select(rows[next].step);
  }
  function foldOrLeave(): void {
    const { parent, agent } = steps[selected];
    if (inLanes) fold(laneId(agent), true);
    else if (rows[current]?.open) fold(spanId, true);
    else if (parent !== undefined) select(parent);
  }
  const unfold = (): void => fold(inLanes ? laneId(steps[selected].agent) : spanId, false);
  const zoomTo = (step: number): void =>
    setZoomed(steps[step].spanId === zoomed || !steps[step].durationMs ? undefined : steps[step].spanId);
  useKeys({
    j: () => move(1),
    k: () => move(-1),
    h: foldOrLeave,
    l: unfold,
    z: () => zoomTo(selected),
    a: () => setParams({ group: inLanes ? '' : 'lanes' }),
  });
  const treeKeys: KeyBindings = {
    ArrowDown: () => move(1),
    ArrowUp: () => move(-1),
    ArrowLeft: foldOrLeave,
    ArrowRight: unfold,
    Home: () => select(rows[0].step),
    End: () => select(rows.at(-1)!.step),
  };
  function onKeyDown(event: KeyboardEvent): void {
    if (!treeKeys[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    treeKeys[event.key]!();
  }
  function onClick(event: MouseEvent): void {
    const target = event.target as HTMLElement;
    const row = rows[Number(target.closest<HTMLElement>('[data-row]')?.dataset.row)];
    if (!row) return;
    if (target.dataset.step) select(Number(target.dataset.step));
    else if (row.open !== undefined && (row.lane || target.closest('.fold'))) fold(row.id, row.open);
    else if (event.detail === 2) zoomTo(row.step);
    else select(row.step);
  }

  const typicalCost = (detail.run.usage.costUsd ?? 0) / (detail.run.modelCalls || 1);
  const items = virtualizer.getVirtualItems();
  return (
    <div className="waterfall">
      <div className="row waterfall-tools">
        {shown !== whole && (
          <button type="button" className="button" onClick={() => setZoomed(undefined)}>
            <ZoomOut /> Whole run
          </button>
        )}
        <SearchField label="Find a span" value={find} onChange={(text) => setParams({ find: text })} />
        <Segments
          label="Grouping"
          choices={[
            ['tree', 'Tree'],
            ['lanes', 'Lanes'],
          ]}
          value={group}
          onChange={(choice) => setParams({ group: choice })}
        />
      </div>
      <Ruler shown={shown} count={steps.length} noise={find ? 0 : noise.size} />
      {rows.length === 0 ? (
        <Notice title="No span matches">This looks in names, agents, tools, models, errors and span ids.</Notice>
      ) : (
        <div
          role="tree"
          aria-label="Spans"
          aria-activedescendant={items.some(({ index }) => index === current) ? `row-${current}` : undefined}
          tabIndex={0}
          style={{ height: rows.length * ROW_HEIGHT }}
          onClick={onClick}
          onKeyDown={onKeyDown}
        >
          {items.map(({ index }) => (
            <WaterfallRow
              key={index}
              {...{ steps, index, shown, typicalCost }}
              row={rows[index]}
              top={index * ROW_HEIGHT}
              selected={index === current}
              hasFinding={withFinding.has(rows[index].step)}
              leftGoal={leftGoal.has(rows[index].id)}
            />
          ))}
        </div>
      )}
    </div>
  );
}
