import { z } from 'zod';
import { type DriftReply, type DriftScore, SCORER_VERSION, type Trajectory } from '../../model/drift.js';
import { messageOf, Refusal } from '../../model/errors.js';
import { policyFor, type PolicySettings, ruleSchema, verdictOn } from '../../processors/drift/policy.js';

const spanId = z.string().optional();
const anything = z.unknown().optional();
const stepSchema = z.discriminatedUnion('role', [
  z.object({
    role: z.literal('assistant'),
    text: z
      .string()
      .nullish()
      .transform((text) => text ?? ''),
    spanId,
  }),
  z.object({ role: z.literal('tool'), tool: z.string(), args: anything, result: anything, error: anything, spanId }),
]);

/** Other fields are ignored, so that a labelled data set can be scored as it is. */
const requestSchema = z.object({
  goal: z.string(),
  earlier: z.array(z.string()).nullish(),
  steps: z.array(stepSchema).nullish(),
  output: z.string().nullish(),
  ...ruleSchema.shape,
});

/** Scores the JSON of one trajectory: the body of `POST /api/drift`, or a line of `spanwake drift score`. */
export async function answerRequest(
  json: string,
  settings: PolicySettings & { driftModel: string },
  score: (trajectory: Trajectory) => Promise<DriftScore | undefined>,
): Promise<DriftReply> {
  const { goal, earlier, steps, output, threshold, action, ...subject } = parseRequest(json);
  const policy = policyFor(subject, settings);
  const scored = await score({ goal, earlier: earlier ?? [], steps: steps ?? [], output: output ?? '' });
  return {
    ...verdictOn(scored, goal, { threshold: threshold ?? policy.threshold, action: action ?? policy.action }),
    model: settings.driftModel,
    scorerVersion: SCORER_VERSION,
  };
}

function parseRequest(json: string): z.output<typeof requestSchema> {
  try {
    return requestSchema.parse(JSON.parse(json));
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    const cause = issue ? [issue.path.join('.'), issue.message].filter(Boolean).join(': ') : messageOf(error);
    throw new Refusal('bad-request', `Expected JSON with a goal, and steps or an output (${cause}).`);
  }
}
