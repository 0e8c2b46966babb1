/** Shorter base64 is left alone. */
export const LEAST_MEDIA_BYTES = 16_384;

const BASE64_RUN = /(?<![A-Za-z0-9+/\\])[A-Za-z0-9+/]{256}[A-Za-z0-9+/]*={0,2}/g;
const MEDIA_NEARBY = /base64|image|audio|video|blob|mime|pdf|bytes/i;

/** Replaces inline images and files with a mark. They are most of a span's size, and nothing can show or score them. */
export function cutInlineMedia(text: string): string {
  return text.replace(BASE64_RUN, (run, at: number) => {
    if (run.length < LEAST_MEDIA_BYTES) return run;
    const sample = run.slice(0, 4096);
    const looksEncoded = /[a-z]/.test(sample) && /[A-Z]/.test(sample) && /\d/.test(sample);
    const around = text.slice(Math.max(0, at - 120), at) + text.slice(at + run.length, at + run.length + 120);
    return looksEncoded || MEDIA_NEARBY.test(around) ? `[${run.length} characters of base64 removed]` : run;
  });
}

/** A quick test on the bytes: a long run of base64 must cover one of the places that it samples. */
export function mayHoldMedia(buffer: Buffer, start: number, end: number): boolean {
  for (let at = start; at + 64 <= end; at += LEAST_MEDIA_BYTES / 2) {
    if (/^[A-Za-z0-9+/]+$/.test(buffer.toString('latin1', at, at + 64))) return true;
  }
  return false;
}
