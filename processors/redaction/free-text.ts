import { perKey, ValueType, type Attribute } from '../../model/attributes.js';

const LONGEST_LABEL = 64;

const hasTextKey = perKey((name) =>
  /(?:prompt|completion|message|msg|content|text|query|question|answer|input|output|response|result|body|arg|argument|reason|reasoning|description|comment|note|summary|title|subject|goal|task|instruction|e_?mail)s?(?:\.\d+)?(?:\.value)?$/i.test(
    name,
  ),
);

/** Letters, digits and the punctuation of ids, paths and versions. */
const IN_LABEL = new Uint8Array(256).map((_, byte) => Number(/[\w.:/+=#-]/.test(String.fromCharCode(byte))));

/**
 * Whether a value under a key that no dialect knows could be something that a person or a model wrote, and so expires
 * with the text. Only numbers, flags and labels such as `eu-west-1` outlast it.
 */
export function mayBeFreeText({ key, type, source, start, end }: Attribute): boolean {
  if (end === start || type === ValueType.int) return false;
  if (end - start > LONGEST_LABEL || hasTextKey(key)) return true;
  const { buffer } = source;
  for (let at = start; at < end; at++) if (IN_LABEL[buffer[at]] === 0) return true;
  return false;
}
