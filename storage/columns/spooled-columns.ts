import { strings } from '../../model/bytes/interner.js';
import { Source } from '../../model/bytes/source.js';
import { RowReader, type Range } from '../rows/row-reader.js';
import { forEachStream, RECORD_LAYOUT, type ColumnType, type RecordStreams } from './layout.js';

/** Where each string of a dictionary lies. It is decoded when a row first asks for it. */
type Dictionary = { start: number; end: number; text?: string }[];

/** Reads a dictionary column as if its strings stood in its rows. */
class DictionaryReader extends RowReader {
  entries: Dictionary = [];

  override text(): string {
    const entry = this.entries[this.uint32()];
    return (entry.text ??= strings.get(this.source, entry.start, entry.end));
  }

  override range(): Range {
    return this.entries[this.uint32()];
  }
}

export type ColumnReaders = RecordStreams<RowReader, RowReader>;

/** RowBinary is the case where every column is read from the same place. */
export function rowColumns(row: RowReader): ColumnReaders {
  return forEachStream(
    () => row,
    () => row,
  );
}

export function streamCount(type: ColumnType): number {
  return type.kind === 'array' ? 1 + streamCount(type.item) : type.kind === 'dictionary' ? 2 : 1;
}

const STREAMS = Object.values(RECORD_LAYOUT).reduce((sum, type) => sum + streamCount(type), 0);

/** A spooled section of records: where each of its streams lies. */
export class SpooledColumns {
  readonly source: Source;
  readonly rows: number;
  /** Stream `n` runs from `bounds[n]` to `bounds[n + 1]`. */
  readonly bounds = new Array<number>(STREAMS + 1);

  constructor(bytes: Buffer, rows: number) {
    this.source = new Source(bytes);
    this.rows = rows;
    this.bounds[0] = 4 * STREAMS;
    for (let stream = 0; stream < STREAMS; stream++) {
      this.bounds[stream + 1] = this.bounds[stream] + this.source.view.getUint32(4 * stream, true);
    }
  }

  size(stream: number): number {
    return this.bounds[stream + 1] - this.bounds[stream];
  }
}

/** Where each row starts in a stream. Most streams give every row as many bytes, and then this is that number. */
type RowStarts = number[] | number;

/** What is worked out about a section when it is first needed, by stream. */
interface Notes {
  section: SpooledColumns;
  dictionaries: Dictionary[];
  rowStarts?: RowStarts[];
}

/** Readers of every column, which can be moved to any row of any section. */
export class ColumnCursor {
  readonly columns: ColumnReaders;
  /** One for each stream. A dictionary's values have none. */
  private readonly readers: (RowReader | undefined)[] = [];
  private notes?: Notes;
  private readonly noted = new Map<SpooledColumns, Notes>();

  constructor() {
    const add = (...readers: (RowReader | undefined)[]): RowReader =>
      this.readers[this.readers.push(...readers) - 1] as RowReader;
    this.columns = forEachStream(
      () => add(new RowReader()),
      () => add(undefined, new DictionaryReader()),
    );
  }

  /** Moves to a section's first row. */
  open(section: SpooledColumns): Notes {
    const { source, bounds } = section;
    const notes = (this.notes = this.noted.get(section) ?? { section, dictionaries: [], rowStarts: undefined });
    this.noted.set(section, notes);
    this.readers.forEach((reader, stream) => {
      if (reader instanceof DictionaryReader)
        reader.entries = notes.dictionaries[stream] ??= readDictionary(section, stream - 1);
      reader?.point(source, bounds[stream], bounds[stream + 1]);
    });
    return notes;
  }

  forget(): void {
    this.noted.clear();
    this.notes = undefined;
  }

  seek(section: SpooledColumns, row: number): void {
    const notes = this.notes?.section === section ? this.notes : this.open(section);
    const rowStarts = (notes.rowStarts ??= findRowStarts(section));
    for (let stream = 0; stream < STREAMS; stream++) {
      const reader = this.readers[stream];
      const starts = rowStarts[stream];
      if (reader) reader.pos = typeof starts === 'number' ? section.bounds[stream] + row * starts : starts[row];
    }
  }
}

function findRowStarts(section: SpooledColumns): RowStarts[] {
  const found: RowStarts[] = [];
  for (const type of Object.values(RECORD_LAYOUT)) addRowStarts(found, section, type);
  return found;
}

/** `counts` says how many values each row has. Without it, each has one. */
function addRowStarts(found: RowStarts[], section: SpooledColumns, type: ColumnType, counts?: number[]): void {
  if (type.kind === 'dictionary') found.push(0);
  const { source, bounds, rows } = section;
  const stream = found.length;
  const size = section.size(stream);
  const even = size === 0 || (!counts && (type.kind === 'fixed' || size === rows));
  const hasItems = type.kind === 'array' && section.size(stream + 1) > 0;
  const starts: number[] = [];
  const items: number[] = [];
  const reader = new RowReader().point(source, bounds[stream], bounds[stream + 1]);
  for (let row = 0; row < rows && (!even || hasItems); row++) {
    starts.push(reader.pos);
    let sum = 0;
    for (let left = counts ? counts[row] : 1; left > 0; left--) {
      if (type.kind === 'fixed') reader.pos += type.size;
      else if (type.kind === 'string') reader.take();
      else sum += reader.uint32();
    }
    if (hasItems) items.push(sum);
  }
  found.push(even ? size / rows : starts);
  if (type.kind === 'array') addRowStarts(found, section, type.item, items);
}

function readDictionary({ source, bounds }: SpooledColumns, stream: number): Dictionary {
  const reader = new RowReader().point(source, bounds[stream], bounds[stream + 1]);
  const entries: Dictionary = [];
  while (!reader.done) entries.push({ start: reader.take(), end: reader.pos, text: undefined });
  return entries;
}
