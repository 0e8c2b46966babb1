import { diffWordsWithSpace } from 'diff';
import { useMemo, type ReactNode } from 'react';
import type { Piece } from './pieces.js';
import { Text } from './text.js';

/** Texts that differ more than this are shown whole: the comparison's cost grows with the square of the difference. */
const MOST_EDITS = 1200;

interface Props {
  before: string;
  after: string;
  /** One side of the change, for a pair of columns. Else both are interleaved. */
  side?: 'before' | 'after';
  lines?: number;
}

/** Marks the words that were taken out and put in. */
export function DiffText({ before, after, side, lines }: Props): ReactNode {
  const pieces = useMemo(() => {
    const changes = diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS }) ?? [
      { value: before, removed: true, added: false },
      { value: after, removed: false, added: true },
    ];
    return changes
      .filter(({ added, removed }) => !(added && side === 'before') && !(removed && side === 'after'))
      .map(({ value, added, removed }): Piece => ({ text: value, as: added ? 'ins' : removed ? 'del' : undefined }));
  }, [before, after, side]);
  return <Text pieces={pieces} lines={lines} />;
}
