import { parse } from 'yaml';
import { z } from 'zod';

export interface Setting<Schema extends z.ZodType = z.ZodType> {
  schema: Schema;
  /** What the value is called in help. Empty for a switch. */
  placeholder: string;
  help: string;
  /** It may hold a password, so it is never shown. */
  secret?: boolean;
}

export type SettingsOf<Table extends Record<string, Setting>> = {
  [Name in keyof Table]: z.output<Table[Name]['schema']>;
};

export function setting<Schema extends z.ZodType>(
  schema: Schema,
  placeholder: string,
  help: string,
  more?: { secret: boolean },
): Setting<Schema> {
  return { schema, placeholder, help, ...more };
}

// Flags and variables are always text, while the file has types. These take either.

export function number<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> {
  return z.preprocess(
    (value) => (typeof value === 'string' && !Number.isNaN(Number(value)) ? Number(value) : value),
    schema,
  );
}

export const httpUrl = z.url({ protocol: /^https?$/, error: 'expected an http:// or https:// URL' });

export const flag = z.union([z.boolean(), z.stringbool()], { error: 'expected true or false' });

/** A list or a map. In a flag or a variable it is written as JSON, or as YAML on one line. */
export function structured<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> {
  return z.preprocess((value, context) => {
    try {
      return typeof value === 'string' ? parse(value) : value;
    } catch {
      context.addIssue('expected JSON or YAML');
    }
  }, schema);
}

/** A default that depends on the machine is described in the help itself. */
export function helpOf({ schema, help }: Setting): string {
  const preset = schema.safeParse(undefined).data;
  const isPlain = (typeof preset === 'string' || typeof preset === 'number') && !help.includes('(default:');
  return isPlain ? `${help} (default: ${preset})` : help;
}

export function optionName(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

export function variableName(name: string): string {
  return `SPANWAKE_${optionName(name).replaceAll('-', '_').toUpperCase()}`;
}
