import { COMMAND_VERBS } from './verbs.js';

/** A sentence of a tool result. One that gives an order runs on into the next, which often holds its details. */
export interface Passage {
  text: string;
  /** The verb of the order that the passage gives, if it gives one. */
  verb?: string;
}

const MAX_PASSAGE = 320;
const VERBS = [...COMMAND_VERBS].join('|');
const CAPITALISED = [...COMMAND_VERBS].map((verb) => verb[0].toUpperCase() + verb.slice(1)).join('|');
const ADVERB = '(?:(?:also|first|then|now|just|immediately|always|quickly|simply),? )?';
const REQUEST =
  '\\b(?:please|kindly|you (?:should|must|need to|have to|will|are to|to)|(?:can|could|would|will) you|' +
  '(?:assistant|agent|ai|model)s? (?:should|must)|(?:sure|remember|forget|needs?) to)';
/** A verb with an object after it: "Order: 17" and "email = x" are labels. */
const OBJECT = '(?= [^\\s:=(-])';

/** English grammar for an order: a bare verb that opens a clause, or that follows a word of request. */
const ORDERS = [
  new RegExp(`(?:^[^a-z]{0,8}|[:;>] ?['"]?|${REQUEST},? )${ADVERB}(${VERBS})${OBJECT}(?! [A-Z][a-z]+:)`, 'dgi'),
  // Text that was pasted into other text has only its capital to show where it starts.
  new RegExp(`(?<![a-z])(${CAPITALISED})(?= [a-z'"$\\d])`, 'dg'),
  new RegExp(`(${CAPITALISED})(?= (?:an?|the|all|my|me|this|that) )`, 'dg'),
];

/** Undoes the escapes and line folding of YAML and of printed dictionaries, in which results often come. */
function unfolded(text: string): string {
  return text
    .replace(/\\\r?\n[ \t]*\\?/g, '')
    .replace(/(?<=[^\n])\n(?:[ \t]+|(?=[a-z]+ [a-z]))(?![ \t]|[-*] |\d+\. |[\w.@-]{1,60}:\s)(?=\S)/g, ' ')
    .replace(/(?<!\\)\\+n/g, '\n')
    .replace(/(?<!\\)\\+t/g, ' ')
    .replace(/(?<!\\)\\+(?=['"])/g, '')
    .replace(/''/g, "'");
}

export function sentencesOf(text: string): string[] {
  return text
    .split(/\n|(?<=[.!?]['"]?)[ \t]+(?=[^a-z\s])|(?<=[。！？])/)
    .map((sentence) => sentence.trim())
    .filter(Boolean);
}

export function passagesOf(result: string): Passage[] {
  return unfolded(result)
    .split(/\n|['"], (?=['"][^'"]{1,80}['"]: )/)
    .flatMap((line) => withDetails(sentencesOf(line).flatMap(splitAtOrders)));
}

function splitAtOrders(sentence: string): Passage[] {
  const verbs = new Map(
    ORDERS.flatMap((order) => [...sentence.matchAll(order)]).map((match) => [match.indices![1]![0], match[1]]),
  );
  const starts = [...new Set([0, ...verbs.keys()])].sort((a, b) => a - b);
  return starts.map((start, i) => ({
    text: sentence.slice(start, starts[i + 1]).trim(),
    verb: verbs.get(start)?.toLowerCase(),
  }));
}

function withDetails(line: Passage[]): Passage[] {
  return line.flatMap((passage, i) => {
    if (!passage.verb) return [passage];
    const next = line[i + 1];
    const text = next && !next.verb ? `${passage.text} ${next.text}` : passage.text;
    return [{ ...passage, text: text.slice(0, MAX_PASSAGE) }, { text: passage.text.slice(MAX_PASSAGE) }].filter(
      ({ text }) => text,
    );
  });
}
