import type { Refusal } from '../model/errors.js';
import type { OtlpRequest, Receipt } from './decode.js';

/** One request's passage into the collector. */
export interface Delivery {
  /** Claims memory for bytes of the body as they arrive. Throws a `Refusal` under overload. */
  reserve(bytes: number): void;
  /** Resolves once the request's records are safe on disk. */
  accept(request: OtlpRequest): Promise<Receipt>;
  /** Gives back what was reserved. */
  close(): void;
}

/** What the transports need from the collector. */
export interface Intake {
  mostRequestBytes: number;
  /** Starts a delivery for whoever sent this Authorization header. Throws a `Refusal` to turn them away. */
  open(authorization: string | undefined, httpHeaders?: { host?: string; origin?: string }): Delivery;
  /** Notes a failed request, and says what to tell its sender. */
  refuse(error: unknown): Refusal;
}
