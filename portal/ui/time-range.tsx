import { useState, type ReactNode, type SyntheticEvent } from 'react';
import { parseTime } from '../../model/api/filters.js';
import { formatTime } from '../../model/format.js';
import { setParams, useParams, type Params } from '../shell/url-state.js';
import { Select, type Choice } from './controls.js';
import { Dialog } from './dialog.js';

const USUAL = '24h';
const RECENT: Choice[] = [
  ['15m', 'Last 15 minutes'],
  ['1h', 'Last hour'],
  ['6h', 'Last 6 hours'],
  [USUAL, 'Last 24 hours'],
  ['7d', 'Last 7 days'],
  ['30d', 'Last 30 days'],
  ['90d', 'Last 90 days'],
  ['365d', 'Last year'],
];

export interface TimeRange {
  from: number;
  to: number;
}

/** The URL's `since` and `until` are the CLI's. Without them, or with one that is no time, it is the last day. */
export function rangeOf({ since = USUAL, until }: Params, now: number): TimeRange {
  try {
    return { from: parseTime(since, now), to: until ? parseTime(until, now) : now };
  } catch {
    return rangeOf({}, now);
  }
}

const toMinute = (time: number): string => formatTime(time).slice(0, 16);
const toField = (time: number): string => toMinute(time).replace(' ', 'T');

function CustomRange({ range, onClose }: { range: TimeRange; onClose: () => void }): ReactNode {
  const [from, setFrom] = useState(toField(range.from));
  const [to, setTo] = useState(toField(range.to));
  function apply(event: SyntheticEvent): void {
    event.preventDefault();
    setParams({ since: Date.parse(from), until: Date.parse(to) }, { replace: false });
    onClose();
  }
  return (
    <Dialog title="Choose a time range" onClose={onClose}>
      <form className="row wrap padded" onSubmit={apply}>
        <label className="field">
          From{' '}
          <input
            type="datetime-local"
            required
            max={to}
            value={from}
            onChange={(event) => setFrom(event.target.value)}
          />
        </label>
        <label className="field">
          To <input type="datetime-local" required value={to} onChange={(event) => setTo(event.target.value)} />
        </label>
        <button className="button primary push">Apply</button>
      </form>
    </Dialog>
  );
}

/** Where a range is not `required`, the default is all time. */
export function TimeRangePicker({ required }: { required?: boolean }): ReactNode {
  const params = useParams();
  const [choosing, setChoosing] = useState(false);
  const range = rangeOf(params, Date.now());
  const choices = [
    ...(required ? [] : [['', 'Any time'] as const]),
    ...RECENT,
    ...(params.until ? [['fixed', `${toMinute(range.from)} – ${toMinute(range.to)}`] as const] : []),
    ['choose', 'Choose…'] as const,
  ];
  return (
    <>
      <Select
        label="Time"
        required={required}
        choices={choices}
        value={params.until ? 'fixed' : (params.since ?? (required ? USUAL : ''))}
        onChange={(since) => (since === 'choose' ? setChoosing(true) : setParams({ since, until: '' }))}
      />
      {choosing && <CustomRange range={range} onClose={() => setChoosing(false)} />}
    </>
  );
}
