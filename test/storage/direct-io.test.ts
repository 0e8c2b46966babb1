import { randomBytes } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ByteWriter } from '../../model/bytes/byte-writer.js';
import { Source } from '../../model/bytes/source.js';
import { BLOCK_BYTES, directIoWorks, readDirect } from '../../storage/spool/direct-io.js';
import { encodeFrame } from '../../storage/spool/frame.js';
import { readUnlessLost } from '../../storage/spool/segment.js';
import { SetAside } from '../../storage/spool/set-aside.js';
import { Spool } from '../../storage/spool/spool.js';

const works = await directIoWorks(join(tmpdir(), `spanwake-direct-${process.pid}`));

function frameOf(size: number) {
  const out = new ByteWriter();
  out.copy(new Source(randomBytes(size)), 0, size);
  return Buffer.from(encodeFrame([{ table: 'links', month: 0, rows: 1, pieces: [out] }]));
}

/** Spools groups of frames of these sizes, checks that they read back, and returns the first segment. */
async function spooled(groups: number[][], directIo: boolean) {
  const folder = mkdtempSync(join(tmpdir(), 'spanwake-spool-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const spool = new Spool(folder, Infinity, new SetAside(join(folder, 'set-aside')));
  await spool.recover(directIo);
  const frames = groups.map((sizes) => sizes.map(frameOf));
  for (const group of frames) await Promise.all(group.map((frame) => spool.append(frame)));
  await spool.seal();

  const paths = readdirSync(folder).map((name) => join(folder, name));
  const contents = (await Promise.all(paths.map(readUnlessLost))).map((content) => content!);
  const read = contents.flatMap((content) => content.frames);
  expect([read.length, Buffer.concat(read).equals(Buffer.concat(frames.flat()))]).toEqual([frames.flat().length, true]);
  expect(contents.filter(({ damaged, tornBytes }) => damaged.length + tornBytes > 0)).toEqual([]);
  expect(spool.bytes).toBe(paths.reduce((sum, path) => sum + statSync(path).size, 0));
  return paths[0];
}

test.runIf(works)('large requests go past the page cache, in whole blocks, and read back as they were', async () => {
  const path = await spooled([[200_000], [1], [9_000_000, 30, 70_000], [4067]], true);
  const bytes = Buffer.alloc(statSync(path).size);
  expect([bytes.length % BLOCK_BYTES, await readDirect(path, bytes)]).toEqual([0, true]);
  expect(bytes.equals(readFileSync(path))).toBe(true);
});

test.each([
  ['small requests', 100, true],
  ['large requests with direct I/O off', 200_000, false],
])('%s are not padded', async (_, size, directIo) => {
  expect(statSync(await spooled([[size]], directIo)).size).toBeLessThan(size + 100);
});

test('direct I/O is not used where it fails', async () => {
  const missing = join(tmpdir(), 'spanwake-no-such-folder/file');
  expect([await directIoWorks(missing), await readDirect(missing, Buffer.alloc(BLOCK_BYTES))]).toEqual([false, false]);
});
