import { numberAttribute } from '../../model/attributes.js';
import { objectAttribute, readUsage } from '../describe/embedded-json.js';
import { costFromParts } from '../usage.js';
import type { Dialect } from './dialect.js';

export const liteLlm: Dialect = {
  name: 'litellm',
  scope: /^litellm/,
  names: /^(?:litellm_request|raw_gen_ai_request)$/,
  own: { facts: { userId: ['metadata.user_api_key_end_user_id', 'metadata.user_api_key_user_id'] } },
  refine({ facts, name, attributes }) {
    // It writes 0 for a model that it has no price for.
    costFromParts(facts, numberAttribute(attributes, 'gen_ai.cost.total_cost'), 0);
    if (name === 'litellm_request') readUsage(facts, objectAttribute(attributes, 'metadata.usage_object'));
    if (name === 'raw_gen_ai_request') for (const attribute of attributes) attribute.isText = true;
  },
};
