import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { CONTENT_ROLES } from '../../../model/content.js';
import type { NativeFields } from '../../../model/native-attributes.js';
import { nextPoll } from '../input.js';
import type { Job } from '../job.js';
import type { ImportedSpan } from '../span.js';
import { TraceWriter } from '../trace-writer.js';
import { readDefinitions } from './definitions.js';
import { runTrace } from './run.js';
import { DATABASES, State } from './state.js';

const STATE_FOLDER = '.swarmkit';

/** The folder of SwarmKit's records, given a workspace, that folder under any name, or one of its databases. */
export function stateFolderOf(path: string): string | undefined {
  const full = resolve(path);
  const has = (name: string): boolean => existsSync(join(full, name));
  if (DATABASES.includes(basename(full)) && existsSync(full)) return dirname(full);
  if (DATABASES.some(has) || (basename(full) === STATE_FOLDER && has('.'))) return full;
  return has(STATE_FOLDER) || (has('workspace.yaml') && has('topologies')) ? join(full, STATE_FOLDER) : undefined;
}

export async function importWorkspace(folder: string, job: Job): Promise<void> {
  const { options, outbox, report } = job;
  report.format = 'SwarmKit workspace';
  // SwarmKit promises its users that prompts stay on their machine.
  const keepsText = outbox.sender.isLocal || options.sendText;
  if (!keepsText) {
    report.note(
      'The collector is not on this machine, so no text was sent, and runs get no drift score. To send it, add --send-text.',
    );
  }
  const state = new State(folder, report);
  const writer = new TraceWriter(job);
  try {
    do {
      const runs = state.changedRuns();
      if (runs.length === 0) continue;
      const definitions = readDefinitions(dirname(folder), report);
      for (const [index, runId] of runs.entries()) {
        if (options.stop.aborted) break;
        const trace = runTrace(state.read(runId), definitions);
        if (!keepsText) trace?.spans.forEach(removeText);
        if (trace) await writer.write(trace, `run ${runId}`);
        options.progress?.(report.path, index + 1, runs.length);
      }
      await outbox.flush();
    } while (await nextPoll(options));
    const strays = state.strays();
    if (strays > 0) report.note(`Audit events and prompts that belong to no run were left out: ${strays}.`);
  } finally {
    state.close();
  }
}

/** Reasons and errors go too, as they often quote a prompt or an answer. */
function removeText(span: ImportedSpan): void {
  const clear = (fields: NativeFields = {}): void => {
    for (const role of CONTENT_ROLES) delete fields[role];
    delete fields.outcomeReason;
    for (const decision of fields.decisions ?? []) delete decision.reason;
  };
  if (span.error) Object.assign(span, { status: 'error', error: undefined });
  for (const { fields } of [span, ...(span.events ?? [])]) clear(fields);
}
