import { QueryBuilder, RuleBuilder } from '@grafana/grafana-foundation-sdk/alerting';
import { TypeReduceBuilder, TypeThresholdBuilder } from '@grafana/grafana-foundation-sdk/expr';
import { ALERTS, type Alert } from '../alerts.js';
import { panelNumber } from './dashboards.js';
import { DATA_SOURCE, dashboardUid, target } from './query.js';

export const FOLDER = 'Spanwake';
const EXPRESSION = '__expr__';

/** The content of a file for Grafana's provisioning/alerting. */
export function alertRules(): object {
  return {
    apiVersion: 1,
    groups: [{ orgId: 1, name: FOLDER, folder: FOLDER, interval: '1m', rules: ALERTS.map(rule) }],
  };
}

/** Grafana drops a label whose text is empty, and only `index` takes that calmly. */
const label = (name: string): string => `index .Labels "${name}"`;

function rule({ id, title, minutes, sql, above, summary, advice, link }: Alert): object {
  const uid = dashboardUid(link.dashboard);
  const panelId = panelNumber(link.dashboard, link.panel);
  const filters = link.filters.map((name) => `&var-${name}={{ ${label(name)} | urlquery }}`).join('');
  const exceeds = [{ evaluator: { type: 'gt' as const, params: [above] } }];
  const built = new RuleBuilder(title)
    .uid(`spanwake-${id}`)
    .queries([
      new QueryBuilder('A')
        .datasourceUid(DATA_SOURCE.uid)
        .relativeTimeRange({ from: minutes * 60, to: 0 })
        .model(target(sql, 'table')),
      new QueryBuilder('B')
        .datasourceUid(EXPRESSION)
        .model(new TypeReduceBuilder().refId('B').expression('A').reducer('last')),
      new QueryBuilder('C')
        .datasourceUid(EXPRESSION)
        .model(new TypeThresholdBuilder().refId('C').expression('B').conditions(exceeds)),
    ])
    .condition('C')
    .forDuration('5m')
    .noDataState('OK')
    .execErrState('Error')
    .labels({ source: 'spanwake' })
    .annotations({
      summary: summary.replace(
        /\{(\w+)\}/g,
        (_, name) => `{{ ${name === 'value' ? '.Values.B.Value' : label(name)} }}`,
      ),
      description: advice,
      __dashboardUid__: uid,
      __panelId__: String(panelId),
      link: `{{ externalURL }}d/${uid}?from=now-${Math.max(minutes, 60)}m&to=now${filters}`,
    })
    .build();
  // A file names the folder and the group above its rules, and the panel in keys of its own.
  const inFile = { ...built, folderUID: undefined, orgID: undefined, ruleGroup: undefined };
  return { ...inFile, dashboardUid: uid, panelId };
}
