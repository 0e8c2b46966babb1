import { parseJson } from '../../model/json.js';

const MAX_DEPTH = 16;

const REASONING_BLOCK = /<(think|thinking|reasoning|scratchpad)>[\s\S]*?(?:<\/\1>|$)/gi;
/** Some models leave the opening tag to their prompt template. */
const UNOPENED_REASONING = /^[\s\S]*<\/think>/i;
const REASONING_NAME = /^(?:redacted_)?(?:reasoning|thinking|thoughts?|scratchpad)(?:_?(?:content|text|details))?$/i;
const DATA_URL = /data:[\w/+.-]{0,100};base64,[A-Za-z0-9+/=]*/g;
const BASE64_RUN = /[A-Za-z0-9+/_-]{60,}={0,2}(?:\r?\n[A-Za-z0-9+/]{60,}={0,2})*/g;
const HIDDEN = 'redacted|masked|omitted|hidden|truncated|filtered|removed|binary|blob|image|no content|not recorded';
const PLACEHOLDER = new RegExp(
  `\\[(?:\\w+ )?(?:${HIDDEN})(?:[: _-][^\\]\\n]{0,40})?\\](?!\\()|<(?:\\w+ )?(?:${HIDDEN})(?:[: _-][\\w :-]{0,40})?>|__REDACTED__|\\[object Object\\]`,
  'gi',
);
const NOTHING = /^(?:null|undefined|None|REDACTED|[\s.*…]*)$/;
/** What a framework writes in an agent's name when it passes the conversation on. */
const HANDOFF_NOTICE = /^(?:successfully )?(?:transferr(?:ed|ing)|hand(?:ed|ing) off) (?:back )?to [a-z][\w-]*\.?$/i;
const FENCED_JSON = /^```(?:json)?\n([\s\S]*)\n```$/;
/** The fields of a message's envelope, which say nothing of its subject. */
const ENVELOPE_FIELD = /^(?:role|type|finish_?reason|stop_?reason|signature|mime_?type|usage|\w*metadata)$/i;

/** What a person would read in a value: no reasoning, placeholder, base64 or JSON wrapping. Empty if nothing is left. */
export function readableText(value: unknown, depth = 0): string {
  if (value === null || value === undefined || depth > MAX_DEPTH) return '';
  if (typeof value === 'object') return readableFields(value, depth);
  const text = String(value).replace(REASONING_BLOCK, '').replace(UNOPENED_REASONING, '').trim();
  const unfenced = FENCED_JSON.exec(text)?.[1] ?? text;
  const wrapped = /^[[{"]/.test(unfenced) ? parseJson(unfenced) : undefined;
  if (wrapped !== undefined) return readableText(wrapped, depth + 1);
  const plain = text.replace(DATA_URL, '').replace(BASE64_RUN, unlessEncoded).replace(PLACEHOLDER, '').trim();
  return NOTHING.test(plain) || HANDOFF_NOTICE.test(plain) ? '' : plain;
}

function readableFields(value: object, depth: number): string {
  const { type, thought } = value as { type?: unknown; thought?: unknown };
  if (thought === true || (typeof type === 'string' && REASONING_NAME.test(type))) return '';
  const isEnvelope = ['role', 'content', 'parts', 'text'].some((key) => key in value);
  return Object.entries(value)
    .filter(([key]) => !REASONING_NAME.test(key) && !(isEnvelope && ENVELOPE_FIELD.test(key)))
    .map(([, field]) => readableText(field, depth + 1))
    .filter(Boolean)
    .join('\n');
}

/** A long path or a rule of dashes is not base64, which mixes cases and digits and has few separators. */
function unlessEncoded(run: string): string {
  const separators = run.length - run.replace(/[/_-]/g, '').length;
  return separators < run.length / 12 ? '' : run;
}

/** The start and the end of a text that is longer than `limit`. */
export function clipped(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit / 2)}\n${text.slice(-limit / 2)}`;
}
