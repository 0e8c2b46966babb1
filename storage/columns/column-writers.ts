import { ByteWriter } from '../../model/bytes/byte-writer.js';
import type { Passage } from '../../model/bytes/passages.js';
import { forEachStream, type RecordStreams } from './layout.js';

export class DictionaryWriter {
  readonly values: ByteWriter;
  readonly indexes: ByteWriter;
  private readonly known = new Map<string | Passage, number>();
  private last?: string;
  private lastIndex = 0;

  constructor(values: ByteWriter, indexes: ByteWriter) {
    this.values = values;
    this.indexes = indexes;
  }

  string(text: string): void {
    if (text !== this.last) {
      let index = this.known.get(text);
      if (index === undefined) {
        this.known.set(text, (index = this.known.size));
        this.values.string(text);
      }
      this.last = text;
      this.lastIndex = index;
    }
    this.indexes.varint(this.lastIndex);
  }

  passage(passage: Passage): void {
    let index = this.known.get(passage);
    if (index === undefined) {
      this.known.set(passage, (index = this.known.size));
      this.values.varint(passage.size);
      this.values.copy(passage.source, passage.start, passage.end);
    }
    this.indexes.varint(index);
  }

  clear(): void {
    this.known.clear();
    this.last = undefined;
  }
}

export type ColumnWriters = RecordStreams<ByteWriter, DictionaryWriter>;

/** The columns of the records in one section of a frame. It can be cleared and used again. */
export class RecordColumns {
  readonly writers: ColumnWriters;
  private readonly streams: ByteWriter[] = [];
  private readonly dictionaries: DictionaryWriter[] = [];

  constructor() {
    const stream = (): ByteWriter => this.streams[this.streams.push(new ByteWriter(Buffer.allocUnsafe(64))) - 1];
    const dictionary = (): DictionaryWriter =>
      this.dictionaries[this.dictionaries.push(new DictionaryWriter(stream(), stream())) - 1];
    this.writers = forEachStream(stream, dictionary);
  }

  /** The size of every stream as a UInt32, then the streams. */
  pieces(): ByteWriter[] {
    const sizes = new ByteWriter();
    for (const stream of this.streams) sizes.uint32(stream.length);
    return [sizes, ...this.streams];
  }

  clear(): this {
    for (const stream of this.streams) stream.length = 0;
    for (const dictionary of this.dictionaries) dictionary.clear();
    return this;
  }
}
