export const MASK = '[REDACTED]';

/** A kind of secret. Masking must take time in proportion to the text. */
export interface Pattern {
  /** Every match holds one of these, in either case. Text with none of them is never decoded. */
  anchors: string[];
  /** Whether a match can depend on text that is more than a line or two from its anchor. */
  readsFar?: boolean;
  mask(text: string): string;
}
