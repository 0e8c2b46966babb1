// The child process that becomes ClickHouse: it calls `clickhouse local` in chdb's shared library.
import { libchdbPath } from 'chdb/libchdb';
import { DataType, load, open } from 'ffi-rs';
import { tryLock } from '../file-lock.js';
import { giveWay } from '../priority.js';

const RLIMIT_CORE = 4;

const [lockFile, dataPath, configFile] = process.argv.slice(2);

// The last statement reads descriptor 3, so the engine lives exactly as long as its parent holds that pipe.
const SERVE = `
  SYSTEM START LISTEN HTTP;
  SYSTEM START LISTEN TCP;
  SELECT count() FROM file(3, LineAsString) FORMAT Null`;

// Unless it is interactive, on a terminal, ClickHouse 26.7 aborts when a client resets a connection:
// https://github.com/ClickHouse/ClickHouse/issues/115666. Its prompt comes after SERVE, and reads `exit`.
const INTERACTIVE = [
  '--interactive',
  '--history_file=/dev/null',
  '--disable_suggestion',
  '--progress=off',
  '--progress-table=off',
  '--enable-progress-table-toggle=0',
];

// In a process group of its own, so that Ctrl-C reaches the collector alone, which drains into the engine first. It stays
// in the collector's session: Linux shares the cores between sessions, and heeds priorities only within one.
load({
  library: 'libc',
  funcName: 'setpgid',
  retType: DataType.I32,
  paramsType: [DataType.I32, DataType.I32],
  paramsValue: [0, 0],
});
giveWay();

if (!tryLock(lockFile)) {
  console.error(`another engine has ${dataPath} open`);
  process.exit(1);
}

const argv = ['clickhouse', `--path=${dataPath}`, `--config-file=${configFile}`, `--query=${SERVE}`, ...INTERACTIVE];
open({ library: 'chdb', path: libchdbPath() });
// The library aborts at the end of each shutdown, once its data is closed. Its own handler would then wait for four
// seconds, and a core dump would hold users' text.
load({
  library: 'chdb',
  funcName: 'chdb_set_signal_handlers_enabled',
  retType: DataType.Void,
  paramsType: [DataType.I32],
  paramsValue: [0],
});
load({
  library: 'libc',
  funcName: 'setrlimit',
  retType: DataType.I32,
  paramsType: [DataType.I32, DataType.U8Array],
  paramsValue: [RLIMIT_CORE, Buffer.alloc(16)],
});
const result = load({
  library: 'chdb',
  funcName: 'chdb_query_cmdline',
  retType: DataType.External,
  paramsType: [DataType.I32, DataType.StringArray],
  paramsValue: [argv.length, argv],
});
const failure = load({
  library: 'chdb',
  funcName: 'chdb_result_error',
  retType: DataType.String,
  paramsType: [DataType.External],
  paramsValue: [result],
});
if (failure) console.error(failure);
process.exit(failure ? 1 : 0);
