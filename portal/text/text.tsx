import { createContext, createElement, use, useLayoutEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import { useSize } from '../ui/use-size.js';
import { jsonPieces, leading, markPassage, type Piece } from './pieces.js';

/** More than a folded text can show. The rest is not laid out until it is asked for. */
const FOLDED_CHARACTERS = 6000;

/** Passages to mark in any text below: the evidence for drift. */
export const MarkedPassages = createContext<string[]>([]);

function draw({ text, as }: Piece, key: number): ReactNode {
  if (!as) return text;
  return as.startsWith('json') ? createElement('span', { key, className: as }, text) : createElement(as, { key }, text);
}

interface Props {
  /** JSON is indented and set in a fixed width. */
  children?: string;
  pieces?: Piece[];
  /** How many lines show until it is unfolded. */
  lines?: number;
  mono?: boolean;
  /** While it is folded, it runs on as one paragraph, so that its few lines say more. */
  plain?: boolean;
}

/** Untrusted text, shown as text. A long one is folded, unless a passage in it is marked. */
export function Text({ children = '', pieces: given, lines = 12, mono, plain }: Props): ReactNode {
  const passages = use(MarkedPassages);
  const json = useMemo(() => jsonPieces(children), [children]);
  const pieces = useMemo(
    () => given ?? passages.reduce(markPassage, json ?? [{ text: children }]),
    [given, json, children, passages],
  );
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? (!plain && pieces.some((piece) => piece.as === 'mark'));
  const [overflows, setOverflows] = useState(false);
  const body = useRef<HTMLDivElement>(null);
  const [frame, { width }] = useSize();
  useLayoutEffect(() => {
    if (!open) setOverflows(body.current!.scrollHeight > body.current!.clientHeight + 1);
  }, [pieces, open, width]);

  const long = overflows || (!open && (given ? false : children.length > FOLDED_CHARACTERS));
  return (
    <div ref={frame}>
      <div
        ref={body}
        className={`text ${json || mono ? 'mono' : ''} ${open ? '' : plain ? 'clamped runs-on' : 'clamped'}`}
        style={{ WebkitLineClamp: open ? undefined : lines }}
      >
        {(open ? pieces : leading(pieces, FOLDED_CHARACTERS)).map(draw)}
      </div>
      {(long || chosen) && (
        <button type="button" className="link small" aria-expanded={open} onClick={() => setChosen(!open)}>
          {open ? 'Show less' : 'Show all'}
        </button>
      )}
    </div>
  );
}
