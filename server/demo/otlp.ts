// The little of OTLP/JSON that the samples need.

export type Attributes = Record<string, unknown>;

export function nanoseconds(timeMs: number): string {
  return `${Math.round(timeMs)}000000`;
}

export function keyValues(attributes: Attributes): object[] {
  return Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : [{ key, value: anyValue(value) }],
  );
}

/** Lists and objects go as JSON text, as most GenAI instrumentations send them. */
function anyValue(value: unknown): object {
  if (typeof value === 'number') return Number.isInteger(value) ? { intValue: value } : { doubleValue: value };
  if (typeof value === 'boolean') return { boolValue: value };
  return { stringValue: asText(value) };
}

export function asText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export interface Deployment {
  service: string;
  environment: string;
  version: string;
}

export const SCOPE = { name: 'spanwake.demo' };

export function resourceOf({ service, environment, version }: Deployment): object {
  return {
    attributes: keyValues({
      'service.name': `sample-${service}`,
      'service.version': version,
      'deployment.environment.name': environment,
      'spanwake.sample': true,
    }),
  };
}
