/** A failure that the user can mend. Its message says what happened and what to do, and is shown without a stack. */
export class UserError extends Error {}

export type RefusalReason =
  | 'bad-request'
  | 'unauthenticated'
  | 'forbidden'
  | 'not-found'
  | 'wrong-method'
  | 'too-large'
  | 'unsupported'
  | 'unavailable';

/** A request that is turned down. Each transport maps the reason to a status code of its own. */
export class Refusal extends UserError {
  readonly reason: RefusalReason;

  constructor(reason: RefusalReason, message: string) {
    super(message);
    this.reason = reason;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message || String((error as { code?: string }).code) : String(error);
}
