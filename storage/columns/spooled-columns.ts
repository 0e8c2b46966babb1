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
}

/** Readers of every column, which can be moved to any row of any section. */
export class ColumnCursor {
  readonly columns: ColumnReaders;
  /** One for each stream. A dictionary's values have none. */
  private readonly readers: (RowReader | undefined)[] = [];
  private readonly dictionaries = new Map<SpooledColumns, Dictionary[]>();
  private readonly rowStarts = new Map<SpooledColumns, Uint32Array>();
  private section?: SpooledColumns;

  constructor() {
    const add = (...readers: (RowReader | undefined)[]): RowReader =>
      this.readers[this.readers.push(...readers) - 1] as RowReader;
    this.columns = forEachStream(
      () => add(new RowReader()),
      () => add(undefined, new DictionaryReader()),
    );
  }

  /** Moves to a section's first row. */
  open(section: SpooledColumns): void {
    const { source, bounds } = (this.section = section);
    let dictionaries = this.dictionaries.get(section);
    if (!dictionaries) this.dictionaries.set(section, (dictionaries = []));
    this.readers.forEach((reader, stream) => {
      if (reader instanceof DictionaryReader)
        reader.entries = dictionaries[stream] ??= readDictionary(section, stream - 1);
      reader?.point(source, bounds[stream], bounds[stream + 1]);
    });
  }

  seek(section: SpooledColumns, row: number): void {
    const starts = this.rowStarts.get(section) ?? this.findRowStarts(section);
    if (section !== this.section) this.open(section);
    for (let stream = 0; stream < STREAMS; stream++) {
      const reader = this.readers[stream];
      if (reader) reader.pos = starts[stream * section.rows + row];
    }
  }

  private findRowStarts(section: SpooledColumns): Uint32Array {
    const { rows } = section;
    const starts = new Uint32Array(STREAMS * rows);
    this.open(section);
    let first = 0;
    for (const type of Object.values(RECORD_LAYOUT)) {
      const end = first + streamCount(type);
      const own = this.readers[end - 1] as RowReader;
      const at = (end - 1) * rows;
      if (type.kind === 'fixed') for (let row = 0; row < rows; row++) starts[at + row] = own.pos + row * type.size;
      else {
        for (let row = 0; row < rows; row++) {
          for (let stream = first; stream < end; stream++) starts[stream * rows + row] = this.readers[stream]?.pos ?? 0;
          this.skip(type, first, 1);
        }
      }
      first = end;
    }
    this.rowStarts.set(section, starts);
    return starts;
  }

  private skip(type: ColumnType, stream: number, count: number): void {
    const reader = this.readers[type.kind === 'dictionary' ? stream + 1 : stream] as RowReader;
    if (type.kind === 'fixed') reader.pos += type.size * count;
    else if (type.kind === 'dictionary') for (let left = count; left > 0; left--) reader.uint32();
    else if (type.kind === 'string') for (let left = count; left > 0; left--) reader.take();
    else {
      let items = 0;
      for (let left = count; left > 0; left--) items += reader.uint32();
      if (items > 0) this.skip(type.item, stream + 1, items);
    }
  }
}

function readDictionary({ source, bounds }: SpooledColumns, stream: number): Dictionary {
  const reader = new RowReader().point(source, bounds[stream], bounds[stream + 1]);
  const entries: Dictionary = [];
  while (!reader.done) entries.push({ start: reader.take(), end: reader.pos, text: undefined });
  return entries;
}
