import type { ReactNode } from 'react';
import type { FilterName } from '../../model/dashboard.js';
import { useApi, withQuery } from '../api/client.js';
import { Select } from '../ui/controls.js';
import type { TimeRange } from '../ui/time-range.js';

interface Props {
  filter: FilterName;
  label: string;
  range: TimeRange;
  value: string | undefined;
  onChange: (value: string) => void;
}

/** Offers the values that the data has in the range. With only one, there is nothing to choose, and it is not shown. */
export function FilterSelect({ filter, range, ...select }: Props): ReactNode {
  const { data = [] } = useApi<string[]>(withQuery(`/filters/${filter}`, { ...range }), {
    keepPreviousData: true,
    revalidateOnFocus: false,
  });
  const choices = data.filter(Boolean);
  return (choices.length > 1 || select.value) && <Select choices={choices} {...select} />;
}
