// The image's health check. The collector notes its own address, whatever port and TLS it was given.
import { runningOn } from '../cli/admin.js';
import { Client } from '../cli/client.js';
import { loadConfiguration } from '../server/config/load.js';

const { data } = loadConfiguration({}).settings;
const running = await runningOn(data);
if (!running) throw new Error(`No collector is running on ${data}.`);
await new Client(running).get('/api/status');
