// Has the compiler check JSON against the types that Grafana publishes in its Foundation SDK.
import { join } from 'node:path';
import ts from 'typescript';

const sdk = (module: string) => `import('@grafana/grafana-foundation-sdk/${module}')`;
const GRAPH_FIELD = `${sdk('common')}.GraphFieldConfig`;

/** Each panel type's options, and its custom field settings. The SDK has none for the traces panel. */
const PANEL_TYPES: Record<string, [options: string, custom: string]> = {
  stat: [`${sdk('stat')}.Options`, 'undefined'],
  table: [`${sdk('table')}.Options`, `${sdk('common')}.TableFieldOptions`],
  barchart: [`${sdk('barchart')}.Options`, `${sdk('barchart')}.FieldConfig`],
  timeseries: [`${sdk('timeseries')}.Options`, GRAPH_FIELD],
  nodeGraph: [`${sdk('nodegraph')}.Options`, 'undefined'],
  traces: ['undefined', 'undefined'],
};

/** A type as JSON has it: an enum is its value, and a query's fields belong to its plugin. */
const PRELUDE = `
type Json<T> = 0 extends 1 & T ? any
  : T extends { _implementsDataqueryVariant(): void } ? object
  : T extends string ? \`\${T}\`
  : T extends object ? { [Key in keyof T]: Json<T[Key]> }
  : T;
export {};`;

export function typeErrors(dashboards: any[], rules: any[]) {
  const checks: [name: string, value: unknown, type: string][] = [];
  for (const dashboard of dashboards) {
    checks.push([dashboard.uid, dashboard, `${sdk('dashboard')}.Dashboard`]);
    for (const { title, type, options, fieldConfig } of dashboard.panels) {
      const name = `${dashboard.uid} ${title}`;
      checks.push([name, options, PANEL_TYPES[type][0]], [name, fieldConfig.defaults.custom, PANEL_TYPES[type][1]]);
    }
  }
  // A provisioning file has the folder and the group above its rules, and two keys of its own for the panel.
  const inFile = `Omit<${sdk('alerting')}.Rule, 'folderUID' | 'orgID' | 'ruleGroup'> & { dashboardUid: string; panelId: number }`;
  for (const rule of rules) checks.push([rule.uid, rule, inFile]);

  const path = join(import.meta.dirname, 'checked.ts');
  const text =
    checks.map(([, value, type]) => `(${JSON.stringify(value)}) satisfies Json<${type}>;`).join('\n') + PRELUDE;
  const options = {
    strict: true,
    skipLibCheck: true,
    types: [],
    lib: ['lib.es5.d.ts'],
    module: ts.ModuleKind.NodeNext,
  };
  const host = ts.createCompilerHost(options);
  host.readFile = (name) => (name === path ? text : ts.sys.readFile(name));
  const program = ts.createProgram([path], options, host);
  const source = program.getSourceFile(path)!;
  return [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)].map(
    ({ start = 0, messageText }) =>
      `${checks[source.getLineAndCharacterOfPosition(start).line]?.[0]}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`,
  );
}
