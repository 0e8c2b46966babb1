// The thread that inserts and analyses, so that neither delays an acknowledgement.
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { giveWay } from '../../storage/priority.js';
import { Drain } from './drain.js';
import type { FromWorker, ToWorker, WorkerSetup } from './messages.js';

if (process.platform === 'linux') giveWay();

const port = parentPort as MessagePort;
const drain = new Drain(workerData as WorkerSetup, (message) => port.postMessage(message));
port.on('message', (message: ToWorker) => drain.receive(message));
port.postMessage({ type: 'ready' } satisfies FromWorker);
await drain.run();
