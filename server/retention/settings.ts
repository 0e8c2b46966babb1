import { z } from 'zod';
import type { PrivacyOptions } from '../../processors/redaction/options.js';
import type { Retention, RetentionPolicy } from '../../storage/rows/expiry.js';
import { flag, number, setting, structured, type SettingsOf } from '../config/setting.js';

const DAYS_RULE = 'expected a number of days above 0, or forever';
// Elsewhere 0 often means "for ever", so taking it for "delete at once" would be a trap.
const days = number(z.union([z.number().positive(DAYS_RULE), z.literal('forever')], { error: DAYS_RULE })).optional();

const pattern = z.string().superRefine((source, context) => {
  try {
    if (new RegExp(source).test('')) context.addIssue('it matches empty text');
  } catch {
    context.addIssue('expected a JavaScript regular expression');
  }
});

export const PRIVACY_SETTINGS = {
  retentionDays: setting(days, 'DAYS', 'delete data this long after its own time (default: forever)'),
  textRetentionDays: setting(days, 'DAYS', 'delete prompts, answers and other text sooner, and keep the numbers'),
  tenantRetention: setting(
    structured(z.record(z.string(), z.strictObject({ days, 'text-days': days }))).default({}),
    'YAML',
    'other periods for some tenants, as {acme: {days: 30, text-days: 1}}',
  ),
  dropReasoning: setting(flag.default(false), '', "do not store providers' reasoning text"),
  maxToolPayload: setting(number(z.int().min(0)).optional(), 'BYTES', "cut tools' arguments and results to this size"),
  maskPersonalData: setting(flag.default(false), '', 'mask e-mail addresses and card numbers'),
  maskPatterns: setting(
    structured(z.array(pattern)).default([]),
    'YAML',
    "mask what these regular expressions match, as ['ACME-\\d{6}']",
  ),
};

type PrivacySettings = SettingsOf<typeof PRIVACY_SETTINGS>;
type Period = PrivacySettings['retentionDays'];

export function retentionPolicy({
  retentionDays,
  textRetentionDays,
  tenantRetention,
}: PrivacySettings): RetentionPolicy {
  const inDays = (period: Period): number | undefined => (period === 'forever' ? undefined : period);
  const retention = (all = retentionDays, text = textRetentionDays): Retention => ({
    days: inDays(all),
    textDays: inDays(text),
  });
  const tenants = Object.entries(tenantRetention).map(([tenant, own]): [string, Retention] => [
    tenant,
    retention(own.days, own['text-days']),
  ]);
  return { usual: retention(), tenants: new Map(tenants) };
}

export function privacyOptions(settings: PrivacySettings): PrivacyOptions {
  const { dropReasoning, maxToolPayload, maskPersonalData, maskPatterns } = settings;
  return { dropReasoning, maxToolPayload, maskPersonalData, maskPatterns };
}
