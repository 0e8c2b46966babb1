import { Refusal } from '../../model/errors.js';
import { isLoopback } from '../../model/loopback.js';

/** Names that no public DNS can point here. Docker Desktop gives containers the last for this machine's loopback. */
const LOCAL_NAME = /^(?:(?:[\w-]+\.)*localhost\.?|host\.docker\.internal|0\.0\.0\.0)$/;

/** Where a request says that it is going, and for a browser's, which page sent it. */
export interface Provenance {
  host?: string;
  origin?: string;
}

let lastLocalHost: string | undefined;

/**
 * Without keys, being on this machine is the only credential, and every page in a browser here has it.
 * Origin stops another site's requests. Host stops a site that points its own name at this machine.
 */
export function checkLocal({ host, origin }: Provenance): void {
  if (host !== undefined && host !== lastLocalHost) {
    const name = host
      .toLowerCase()
      .replace(/:\d*$/, '')
      .replace(/^\[(.*)\]$/, '$1');
    if (!LOCAL_NAME.test(name) && !isLoopback(name)) {
      const advice = 'Use localhost or 127.0.0.1, or add a key with `spanwake keys add`.';
      throw new Refusal('forbidden', `This collector has no keys, so it answers only to local names. ${advice}`);
    }
    lastLocalHost = host;
  }
  if (origin !== undefined && origin !== `http://${host}` && origin !== `https://${host}`)
    throw new Refusal('forbidden', 'This collector has no keys, so it does not answer pages from another origin.');
}
