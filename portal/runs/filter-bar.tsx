import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { FILTERS, type FilterChoices } from '../../model/api/filters.js';
import { OUTCOMES } from '../../model/vocabulary.js';
import { useApi, withQuery } from '../api/client.js';
import { setParams, useParams, type Params } from '../shell/url-state.js';
import { sentenceCase } from '../text/format.js';
import { SearchField, Select, Toggle } from '../ui/controls.js';
import { Notice } from '../ui/notice.js';
import { TimeRangePicker } from '../ui/time-range.js';

const CHOSEN = ['name', 'agent', 'service', 'environment', 'tenant'] as const;
const FOLLOWED = ['session', 'user'] as const;

/** The filters that the URL sets. They are the CLI's, under the same names. */
export function useFilters(...more: string[]): Params {
  const params = useParams();
  return Object.fromEntries(
    [...Object.keys(FILTERS), ...more].flatMap((name) => (params[name] ? [[name, params[name]]] : [])),
  );
}

export function NothingMatches({ filters }: { filters: Params }): ReactNode {
  const clear = (): void => setParams(Object.fromEntries(Object.keys(filters).map((name) => [name, ''])));
  return (
    <Notice title="Nothing matches">
      <button type="button" className="link" onClick={clear}>
        Clear the filters
      </button>
    </Notice>
  );
}

interface Props {
  title: string;
  search?: string;
  /** They stand in for the filters on how a run went. */
  children?: ReactNode;
}

export function FilterBar({ title, search = 'Search goals, answers and ids', children }: Props): ReactNode {
  const params = useParams();
  const { since, until } = params;
  const { data: choices } = useApi<FilterChoices>(withQuery('/filters', { since, until }), {
    keepPreviousData: true,
    refreshInterval: 30_000,
  });
  const set = (name: string) => (value: string | boolean) => setParams({ [name]: value || '' });
  return (
    <div className="row toolbar">
      <title>{`${title} · Spanwake`}</title>
      <h1>{title}</h1>
      <SearchField label={search} value={params.text} onChange={set('text')} />
      {children ?? (
        <>
          <Toggle on={params.issues === 'true'} onChange={set('issues')} title={`Runs ${FILTERS.issues[1]}`}>
            With issues
          </Toggle>
          <Toggle on={params.drifted === 'true'} onChange={set('drifted')} title={`Runs ${FILTERS.drifted[1]}`}>
            Drifted
          </Toggle>
          <Select label="Outcome" choices={OUTCOMES} value={params.outcome} onChange={set('outcome')} />
        </>
      )}
      {CHOSEN.filter((name) => params[name] || (choices?.[name].length ?? 0) > 1).map((name) => (
        <Select
          key={name}
          label={sentenceCase(name)}
          choices={choices?.[name] ?? []}
          value={params[name]}
          onChange={set(name)}
        />
      ))}
      {FOLLOWED.filter((name) => params[name]).map((name) => (
        <Toggle key={name} on onChange={set(name)}>
          {sentenceCase(name)}: {params[name]} <X />
        </Toggle>
      ))}
      <span className="push" />
      <TimeRangePicker />
    </div>
  );
}
