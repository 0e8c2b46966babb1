import { createHmac } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { DriftEvent } from '../../model/drift.js';
import { messageOf } from '../../model/errors.js';
import { DAY_MS } from '../../model/time.js';
import type { DataFolder } from '../data-folder.js';

const SECRET_FILE = 'drift-webhook-secret';

const OUTBOX = 'webhooks';
const TIMEOUT_MS = 10_000;
const LONGEST_PAUSE_MS = 300_000;
const GIVE_UP_MS = DAY_MS;

interface Letter {
  event: DriftEvent;
  attempts: number;
  dueMs: number;
}

/** Delivers events, signed as Standard Webhooks describes. Each waits in a file until it is taken, so a restart loses none. */
export class Webhook {
  /** Why the last delivery failed, if it did. */
  problem?: string;
  private readonly url: string;
  private readonly key: Buffer;
  private readonly folder: DataFolder;
  private readonly log: Logger;
  private readonly letters = new Map<string, Letter>();
  private readonly stopping = new AbortController();
  private wake = new AbortController();

  constructor(url: string, secret: string | undefined, folder: DataFolder, log: Logger) {
    const text = secret ?? folder.password(SECRET_FILE);
    this.key = text.startsWith('whsec_') ? Buffer.from(text.slice(6), 'base64') : Buffer.from(text);
    this.url = url;
    this.folder = folder;
    this.log = log;
    mkdirSync(folder.file(OUTBOX), { recursive: true });
    for (const name of readdirSync(folder.file(OUTBOX)).filter((file) => file.endsWith('.json')))
      this.send(JSON.parse(readFileSync(folder.file(`${OUTBOX}/${name}`), 'utf8')));
    void this.deliverAll();
  }

  /** Comes before the score is stored: after that, the breach counts as known. */
  keep(event: DriftEvent): void {
    this.folder.write(`${OUTBOX}/${event.id}.json`, JSON.stringify(event));
  }

  send(event: DriftEvent): void {
    if (!this.letters.has(event.id)) this.letters.set(event.id, { event, attempts: 0, dueMs: 0 });
    this.wake.abort();
  }

  discard(unwanted: (event: DriftEvent) => boolean): void {
    for (const { event } of this.letters.values()) if (unwanted(event)) this.remove(event.id);
  }

  stop(): void {
    this.stopping.abort();
    this.wake.abort();
  }

  private async deliverAll(): Promise<void> {
    while (!this.stopping.signal.aborted) {
      this.wake = new AbortController();
      const [next] = [...this.letters.values()].sort((a, b) => a.dueMs - b.dueMs);
      const waitMs = next ? next.dueMs - Date.now() : LONGEST_PAUSE_MS;
      if (waitMs > 0) await sleep(waitMs, undefined, { signal: this.wake.signal }).catch(() => {});
      else await this.deliver(next);
    }
  }

  private async deliver(letter: Letter): Promise<void> {
    const { id, time } = letter.event;
    try {
      await this.post(letter.event);
      this.problem = undefined;
    } catch (error) {
      if (this.stopping.signal.aborted) return;
      const reason = messageOf((error as Error).cause ?? error);
      if (this.problem === undefined) this.log.warn({ reason }, 'the drift webhook failed; it will be tried again');
      this.problem = `The drift webhook is failing: ${reason}.`;
      letter.dueMs = Date.now() + Math.min(LONGEST_PAUSE_MS, 1000 * 2 ** letter.attempts++);
      if (Date.now() - Date.parse(time) < GIVE_UP_MS) return;
      this.log.error({ id, reason }, 'gave up on a drift webhook after a day');
    }
    this.remove(id);
  }

  private remove(id: string): void {
    this.letters.delete(id);
    rmSync(this.folder.file(`${OUTBOX}/${id}.json`), { force: true });
  }

  private async post(event: DriftEvent): Promise<void> {
    const body = JSON.stringify(event);
    const timestamp = String(Math.floor(Date.now() / 1000));
    const signature = createHmac('sha256', this.key).update(`${event.id}.${timestamp}.${body}`).digest('base64');
    const response = await fetch(this.url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        'webhook-id': event.id,
        'webhook-timestamp': timestamp,
        'webhook-signature': `v1,${signature}`,
      },
      body,
      redirect: 'manual',
      signal: AbortSignal.any([this.stopping.signal, AbortSignal.timeout(TIMEOUT_MS)]),
    });
    await response.body?.cancel();
    if (!response.ok) throw new Error(`it answered ${response.status}`);
  }
}
