export const MASK = '[REDACTED]';

/** A kind of secret. Masking must take time in proportion to the text. */
export interface Pattern {
  /** Every match holds one of these, in either case. Text with none of them is never decoded. */
  anchors: string[];
  mask(text: string): string;
}
