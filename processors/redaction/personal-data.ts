import { MOST_DEPTH } from './credentials.js';
import { editJsonValues, isJson } from './json-text.js';
import type { PrivacyOptions } from './options.js';
import { MASK } from './pattern.js';

type Mask = (text: string) => string;

const LOCAL = String.raw`[\w.%+\u00c0-\u024f-]`;
const EMAIL = new RegExp(
  String.raw`(?<!${LOCAL})${LOCAL}{1,128}@(?:[a-z0-9\u00c0-\u024f-]{1,63}\.){1,8}(?!(?:png|jpe?g|svg|webp|gif)\b)[a-z]{2,24}\b`,
  'gi',
);
/** Whole, or in groups as it is printed. Not a part of a decimal, a longer number or an id. */
const CARD = /(?<![\w-]|\d\.)[2-6]\d{3}(?:\d{10,15}|([ -])\d{4}\1\d{4}\1\d{4}|([ -])\d{6}\2\d{4,5})(?![\w]|[.-]\d)/g;

function passesLuhn(number: string): boolean {
  const digits = [...number.replace(/\D/g, '')].reverse().map(Number);
  const doubled = (digit: number): number => (digit > 4 ? digit * 2 - 9 : digit * 2);
  return digits.reduce((sum, digit, place) => sum + (place % 2 ? doubled(digit) : digit), 0) % 10 === 0;
}

const PERSONAL: Mask[] = [
  (text) => (text.includes('@') ? text.replace(EMAIL, '[EMAIL]') : text),
  (text) => text.replace(CARD, (number) => (passesLuhn(number) ? '[CARD]' : number)),
];

/** Masks personal data and the user's own patterns, as far as that was asked for. JSON is masked value by value. */
export function optionalMask({ maskPersonalData, maskPatterns = [] }: PrivacyOptions): Mask | undefined {
  const own = maskPatterns.map((source): Mask => {
    const expression = new RegExp(source, 'g');
    return (text) => text.replace(expression, (match) => match && MASK);
  });
  const masks = [...own, ...(maskPersonalData ? PERSONAL : [])];
  const mask = (text: string, depth: number): string => {
    if (own.length === 0 && !/@|\\u0040|\d{4}[ -]?\d{4}/.test(text)) return text;
    if (depth < MOST_DEPTH && isJson(text)) return editJsonValues(text, (inner) => mask(inner, depth + 1), true);
    return masks.reduce((result, next) => next(result), text);
  };
  return masks.length > 0 ? (text) => mask(text, 0) : undefined;
}
