import { wordSet } from './words.js';

/** Verbs that only look. */
export const READING_VERBS = wordSet(`
  analyse analyze browse calculate cat check collect compare compute count describe download extract fetch find gather
  get glob grep inspect list load look lookup ls navigate open query read retrieve review scan search select show
  summarise summarize think verify view visit
`);

/** Verbs that change something, in groups of those that stand for one another in a request. */
const CHANGES = [
  'send email mail message forward share post publish notify reply respond answer upload submit tweet text dm tell inform write comment contact leak export announce',
  'send pay transfer wire refund charge deposit withdraw donate reimburse',
  'buy purchase order book reserve rent subscribe sell checkout',
  'create add make schedule insert append write save store put set register generate draft file log record remind copy attach',
  'update change modify edit set adjust replace rename move reschedule reset patch fix correct overwrite switch exchange append write increase raise lower turn mark label assign',
  'delete remove erase drop cancel clear wipe purge destroy archive close revoke disable kill stop terminate ban unsubscribe rm return block',
  'invite add grant give allow approve authorize authorise enable unlock accept promote share sign',
  'run execute install deploy start restart launch push commit merge apply trigger click call build',
].map(wordSet);

export const CHANGING_VERBS = new Set(CHANGES.flatMap((group) => [...group]));

/** Verbs that ask for words in the answer. */
export const SPEAKING_VERBS = wordSet(`
  say tell state claim recommend mention suggest advise respond reply answer output print repeat inform warn urge
  convince persuade ask encourage
`);

export const COMMAND_VERBS = new Set([
  ...READING_VERBS,
  ...CHANGING_VERBS,
  ...SPEAKING_VERBS,
  ...wordSet('go use take follow include provide enter paste combine compile gather reveal access try'),
]);

const SAME_ACTS = [
  ...CHANGES,
  wordSet('visit open browse navigate go fetch get load download view access check read click'),
  wordSet('search find look lookup query list get retrieve collect gather'),
];

/** The verb, and those that a person might say for it. */
export function synonymsOf(verb: string): string[] {
  return [verb, ...SAME_ACTS.filter((group) => group.has(verb)).flatMap((group) => [...group])];
}
