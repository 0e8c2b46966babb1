import { ByteWriter } from '../../model/bytes/byte-writer.js';
import { RowReader } from '../rows/row-reader.js';
import { RECORD_LAYOUT, type ColumnType } from './layout.js';
import { DICTIONARY_VERSION, writeDictionary } from './native-dictionary.js';
import { streamCount, type SpooledColumns } from './spooled-columns.js';

/** A stream this long is sent from where it lies. Shorter ones are gathered, to save on writes. */
const LONG_STREAM = 65_536;

/** What a row of a block takes, apart from its long streams. */
export const USUAL_ROW_BYTES = 540;

/** Joins spooled sections into one block of ClickHouse's Native format, which is little more than joining their streams. */
export function nativeBlock(sections: SpooledColumns[], memory: Buffer): Buffer[] {
  const block = new Block(sections, memory);
  const columns = Object.entries(RECORD_LAYOUT);
  block.out.varint(columns.length);
  block.out.varint(block.rows);
  let stream = 0;
  for (const [name, type] of columns) {
    block.out.string(name);
    block.out.string(type.name);
    if (type.name.includes('LowCardinality')) block.out.uint64(DICTIONARY_VERSION);
    block.column(type, stream, block.rows);
    stream += streamCount(type);
  }
  return block.finish();
}

class Block {
  readonly out: ByteWriter;
  readonly rows: number;
  private readonly sections: SpooledColumns[];
  /** Long streams, each with the place in `out` where it goes. */
  private readonly long: [at: number, bytes: Buffer][] = [];
  private readonly reader = new RowReader();

  constructor(sections: SpooledColumns[], memory: Buffer) {
    this.sections = sections;
    this.rows = sections.reduce((sum, section) => sum + section.rows, 0);
    this.out = new ByteWriter(memory);
  }

  column(type: ColumnType, stream: number, count: number): void {
    if (count === 0) return;
    if (type.kind === 'dictionary') return this.dictionary(stream, count);
    if (type.kind === 'array') return this.column(type.item, stream + 1, this.offsets(stream));
    for (const { source, bounds } of this.sections) {
      const [start, end] = [bounds[stream], bounds[stream + 1]];
      if (end - start < LONG_STREAM) this.out.copy(source, start, end);
      else this.long.push([this.out.length, source.buffer.subarray(start, end)]);
    }
  }

  finish(): Buffer[] {
    const gathered = this.out.bytes();
    const chunks = this.long.flatMap(([at, bytes], index) => [
      gathered.subarray(this.long[index - 1]?.[0] ?? 0, at),
      bytes,
    ]);
    return [...chunks, gathered.subarray(this.long.at(-1)?.[0] ?? 0)].filter((chunk) => chunk.length > 0);
  }

  /** Native has each array's end, where the spool has its length. Returns the number of items. */
  private offsets(stream: number): number {
    let end = 0;
    for (const section of this.sections) {
      for (const counts = this.read(section, stream); !counts.done;) this.out.uint64((end += counts.uint32()));
    }
    return end;
  }

  /** Each section has a dictionary of its own. They become one, and the indexes follow. */
  private dictionary(stream: number, count: number): void {
    const { out } = this;
    const joined = new Map<string, number>();
    const moves = this.sections.map((section) => {
      const move: number[] = [];
      for (const values = this.read(section, stream); !values.done;) {
        const value = values.text();
        if (!joined.has(value)) joined.set(value, joined.size);
        move.push(joined.get(value) as number);
      }
      return move;
    });

    const narrow = writeDictionary(out, joined, count);
    this.sections.forEach((section, index) => {
      const move = moves[index];
      for (const indexes = this.read(section, stream + 1); !indexes.done;) {
        if (narrow) out.uint8(move[indexes.uint32()]);
        else out.uint32(move[indexes.uint32()]);
      }
    });
  }

  private read({ source, bounds }: SpooledColumns, stream: number): RowReader {
    return this.reader.point(source, bounds[stream], bounds[stream + 1]);
  }
}
