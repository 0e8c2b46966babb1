import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ByteWriter } from '../../model/bytes/byte-writer.js';
import { allButOffenders } from '../../server/pipeline/offenders.js';
import { safeReason } from '../../storage/failures.js';
import { BLOCK_BYTES } from '../../storage/spool/direct-io.js';
import { encodeFrame } from '../../storage/spool/frame.js';
import { paddingAfter, SEGMENT_HEADER, splitSegment } from '../../storage/spool/segment.js';

const SEEDED = { seed: 8, numRuns: 500 };
const MARKER = Buffer.from('c41f9a07e2b85d36', 'hex');

function frameOf(content: Uint8Array) {
  const out = new ByteWriter();
  for (const byte of content) out.uint8(byte);
  return Buffer.from(encodeFrame([{ table: 'links', month: 0, rows: 1, pieces: [out] }]));
}

const someFrames = fc.array(fc.uint8Array({ maxLength: 60 }).map(frameOf), { minLength: 1, maxLength: 8 });
const segmentOf = (frames: Buffer[]) => Buffer.concat([SEGMENT_HEADER, ...frames.flatMap((frame) => [MARKER, frame])]);
const endOf = (frames: Buffer[], index: number) => segmentOf(frames.slice(0, index + 1)).length;

test('a segment that is cut anywhere gives its whole frames, and shows no damage', () => {
  const property = fc.property(someFrames, fc.nat(), (frames, place) => {
    const cut = place % (segmentOf(frames).length + 1);
    const read = splitSegment(segmentOf(frames).subarray(0, cut), MARKER);
    expect([read.frames, read.damaged]).toEqual([frames.filter((_, index) => endOf(frames, index) <= cut), []]);
  });
  fc.assert(property, SEEDED);
});

test('a changed byte costs at most its own frame, and never goes unreported', () => {
  const property = fc.property(someFrames, fc.nat(), fc.integer({ min: 1, max: 255 }), (frames, place, bits) => {
    const bytes = segmentOf(frames);
    const at = place % bytes.length;
    bytes[at] ^= bits;
    const isHit = (frame: Buffer, index: number) =>
      at >= endOf(frames, index) - frame.length && at < endOf(frames, index);
    const whole = frames.filter((frame, index) => !isHit(frame, index));
    const { frames: read, damaged, tornBytes } = splitSegment(bytes, MARKER);
    expect([read, damaged.length, tornBytes]).toEqual([whole, frames.length - whole.length, 0]);
  });
  fc.assert(property, SEEDED);
});

test('padding ends at a block after any size, and gives no frame', () => {
  for (let size = 1; size <= BLOCK_BYTES; size++) {
    const padding = paddingAfter(size, MARKER);
    expect((size + Buffer.concat(padding).length) % BLOCK_BYTES).toBe(0);
    const read = splitSegment(Buffer.concat([SEGMENT_HEADER, ...padding]), MARKER);
    expect([read.frames, read.damaged, read.tornBytes]).toEqual([[], [], 0]);
  }
});

test('a frame that changed before its padding is damaged, and padding that is cut off is torn', () => {
  const frame = frameOf(Buffer.from('rows'));
  const bytes = Buffer.concat([segmentOf([frame]), ...paddingAfter(segmentOf([frame]).length, MARKER)]);
  expect(splitSegment(bytes.subarray(0, 512), MARKER)).toMatchObject({ frames: [frame], damaged: [] });
  bytes[bytes.indexOf('rows')] ^= 1;
  const { frames, damaged, tornBytes } = splitSegment(bytes, MARKER);
  expect([frames, damaged.length, tornBytes]).toEqual([[], 1, 0]);
});

test('text that holds a frame is not read as one when its own frame is torn', () => {
  const inner = Buffer.concat([Buffer.alloc(8), frameOf(Buffer.from('inner')), Buffer.alloc(20)]);
  expect(splitSegment(segmentOf([frameOf(inner)]).subarray(0, -5), MARKER).frames).toEqual([]);
});

const clickHouseError = (code: string) => Object.assign(new Error("value 'private'"), { code, type: 'PRIVATE' });

test('exactly the offenders are left out, and the rest is done once', async () => {
  const property = fc.asyncProperty(fc.array(fc.boolean(), { maxLength: 40 }), async (isBad) => {
    const items = [...isBad.keys()];
    const done: number[] = [];
    const offenders = await allButOffenders(items, async (some) => {
      if (some.some((item) => isBad[item])) throw clickHouseError('117');
      done.push(...some);
    });
    expect([done, [...offenders.keys()]]).toEqual([false, true].map((bad) => items.filter((i) => isBad[i] === bad)));
  });
  await fc.assert(property, { ...SEEDED, numRuns: 100 });
});

test('a fault that may pass, or that does pass, makes no offender', async () => {
  for (const error of [clickHouseError('241'), clickHouseError('9999'), new Error('socket hang up')])
    await expect(allButOffenders([1, 2], () => Promise.reject(error))).rejects.toBe(error);
  const cutOff = [clickHouseError('33')];
  const work = async () => (cutOff.length > 0 ? Promise.reject(cutOff.pop()) : undefined);
  expect((await allButOffenders([1], work)).size).toBe(0);
});

test.each([
  clickHouseError('469'),
  new SyntaxError('Unexpected token, "private" is not valid JSON\n    at file:private'),
  new Error("Code: 1. DB::Exception: 'private'"),
  'private',
])('a reason for the log quotes no data: %s', (error) => {
  expect(safeReason(error)).not.toMatch(/private/i);
});
