import { messageOf, UserError } from '../model/errors.js';

/** ClickHouse's codes for rows that it will refuse however often they are sent. Any other fault may pass. */
const REFUSALS: Record<string, string> = {
  6: 'CANNOT_PARSE_TEXT',
  27: 'CANNOT_PARSE_INPUT_ASSERTION_FAILED',
  32: 'ATTEMPT_TO_READ_AFTER_EOF',
  33: 'CANNOT_READ_ALL_DATA',
  41: 'CANNOT_PARSE_DATETIME',
  69: 'ARGUMENT_OUT_OF_BOUND',
  72: 'CANNOT_PARSE_NUMBER',
  117: 'INCORRECT_DATA',
  128: 'TOO_LARGE_ARRAY_SIZE',
  131: 'TOO_LARGE_STRING_SIZE',
  190: 'SIZES_OF_ARRAYS_DONT_MATCH',
  321: 'VALUE_IS_OUT_OF_RANGE_OF_DATA_TYPE',
  349: 'CANNOT_INSERT_NULL_IN_ORDINARY_COLUMN',
  395: 'FUNCTION_THROW_IF_VALUE_IS_NON_ZERO',
  407: 'DECIMAL_OVERFLOW',
  469: 'VIOLATED_CONSTRAINT',
  691: 'UNKNOWN_ELEMENT_OF_ENUM',
};

/** The client takes an error's name from its message, where quoted data can stand in for it. The code is sure. */
export const ERROR_NAMES: Record<string, string> = {
  ...REFUSALS,
  16: 'NO_SUCH_COLUMN_IN_TABLE',
  60: 'UNKNOWN_TABLE',
  75: 'CANNOT_WRITE_TO_FILE_DESCRIPTOR',
  81: 'UNKNOWN_DATABASE',
  159: 'TIMEOUT_EXCEEDED',
  164: 'READONLY',
  202: 'TOO_MANY_SIMULTANEOUS_QUERIES',
  209: 'SOCKET_TIMEOUT',
  210: 'NETWORK_ERROR',
  241: 'MEMORY_LIMIT_EXCEEDED',
  242: 'TABLE_IS_READ_ONLY',
  243: 'NOT_ENOUGH_SPACE',
  252: 'TOO_MANY_PARTS',
  279: 'ALL_CONNECTION_TRIES_FAILED',
  497: 'ACCESS_DENIED',
  516: 'AUTHENTICATION_FAILED',
  999: 'KEEPER_EXCEPTION',
};

const LONGEST_REASON = 200;

/** The number of the error, when ClickHouse itself answered with it. */
export function clickHouseCode(error: unknown): string | undefined {
  const { code } = (error ?? {}) as { code?: unknown };
  return typeof code === 'string' && /^\d+$/.test(code) ? code : undefined;
}

/** A name for the fault, when it lies in the rows themselves. */
export function lastingCause(error: unknown): string | undefined {
  // Our own readers ran off the end of them.
  if (error instanceof RangeError && !error.message.includes('allocation')) return 'malformed';
  return REFUSALS[clickHouseCode(error) ?? ''];
}

/** Why something failed, in words for a log. ClickHouse's messages quote data, and so do those of JavaScript's parsers. */
export function safeReason(error: unknown): string {
  const code = clickHouseCode(error);
  if (code) return `ClickHouse error ${code} ${ERROR_NAMES[code] ?? ''}`.trim();
  if (!(error instanceof Error)) return 'an unknown error';
  if (error instanceof UserError) return error.message;
  if (error.name !== 'Error' && error.name !== 'AggregateError') return `${error.name} ${origin(error)}`.trim();
  // The client passes on a reply that it cannot parse as it came.
  if (/DB::|\n/.test(error.message)) return 'an error reply that is not understood';
  return messageOf(error).slice(0, LONGEST_REASON);
}

function origin({ stack = '', message }: Error): string {
  const frames = stack.slice(stack.indexOf(message) + message.length);
  return /^ +(at .*file:.*)$/m.exec(frames)?.[1] ?? '';
}
