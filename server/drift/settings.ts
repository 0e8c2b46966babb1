import { z } from 'zod';
import { DEFAULT_MODEL, THRESHOLDS } from '../../model/drift.js';
import { actionSchema, ruleSchema, thresholdSchema } from '../../processors/drift/policy.js';
import { flag, httpUrl, number, setting, structured } from '../config/setting.js';

const webhookUrl = httpUrl.refine(
  (url) => !/^https?:\/\/[^/]*@/.test(url),
  'a login in the URL is not sent; check the signature instead',
);

export const DRIFT_SETTINGS = {
  drift: setting(flag.default(true), 'on|off', 'score runs for drift; while it is off they wait as pending'),
  driftModel: setting(
    z.string().min(1).default(DEFAULT_MODEL),
    'NAME',
    'the embedding model: a name on the Hugging Face hub, or a folder',
  ),
  driftWorkers: setting(
    number(z.int().min(1).max(64)).default(1),
    'N',
    'processes that score; each takes a core and about 200 MB',
  ),
  driftThreshold: setting(
    thresholdSchema.default(THRESHOLDS.balanced),
    'SCORE',
    'a run with a higher score has drifted: 0.5 is aggressive, 0.9 permissive',
  ),
  driftAction: setting(actionSchema.default('log'), 'ACTION', 'what a breach leads to: log, warn or nudge'),
  driftRules: setting(
    structured(z.array(ruleSchema)).default([]),
    'YAML',
    'thresholds and actions by service, topology or agent',
  ),
  driftWebhook: setting(webhookUrl.optional(), 'URL', 'where warn and nudge post a breach', { secret: true }),
  publicUrl: setting(httpUrl.optional(), 'URL', 'where people reach the portal, for links in webhooks'),
  driftWebhookSecret: setting(
    z.string().min(1).optional(),
    'TEXT',
    'the key that signs it; without one, a key is made in the data folder',
    { secret: true },
  ),
};
