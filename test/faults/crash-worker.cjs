// Preloaded into a collector. It ends the pipeline's worker when the file `crash` appears in the data folder, and on
// any segment that has a span named "fatal" while the file `fatal` is there. While `unreadable` is there, such a
// segment gives an I/O error.
const { existsSync, readFileSync, rmSync } = process.getBuiltinModule('node:fs');
const { join } = process.getBuiltinModule('node:path');
const { parentPort, workerData } = process.getBuiltinModule('node:worker_threads');

const files = process.getBuiltinModule('node:fs/promises');
const { open } = files;
files.open = async (path, ...rest) => {
  const failing =
    rest.length === 0 && /\.(spool|unreadable|retrying)$/.test(path) && existsSync(join(path, '../../unreadable'));
  if (failing && readFileSync(path).includes('fatal')) throw Object.assign(new Error('i/o error'), { code: 'EIO' });
  return open(path, ...rest);
};
process.getBuiltinModule('node:module').syncBuiltinESMExports();

if (workerData?.setAsideFolder) {
  const trigger = (name) => join(workerData.setAsideFolder, '..', name);
  setInterval(() => {
    if (!existsSync(trigger('crash'))) return;
    rmSync(trigger('crash'));
    throw new TypeError('a crash that quotes secret text');
  }, 20);
  // A listener of our own would take the messages that come before the worker listens.
  const listen = parentPort.on.bind(parentPort);
  parentPort.on = (event, listener) =>
    listen(event, (message) => {
      const path = message?.segment?.path;
      if (path && existsSync(trigger('fatal')) && readFileSync(path).includes('fatal')) process.exit(1);
      listener(message);
    });
}
