import { useSyncExternalStore } from 'react';

const STORED_KEY = 'spanwake.key';

export interface Session {
  key?: string;
  /** The collector wants a key, or a different one. */
  locked: boolean;
}

let session: Session = { key: localStorage.getItem(STORED_KEY) ?? undefined, locked: false };
const listeners = new Set<() => void>();

function update(next: Session): void {
  session = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const currentKey = (): string | undefined => session.key;

export const useSession = (): Session => useSyncExternalStore(subscribe, () => session);

export function signIn(key: string): void {
  localStorage.setItem(STORED_KEY, key);
  update({ key, locked: false });
}

export function signOut(): void {
  localStorage.removeItem(STORED_KEY);
  update({ locked: true });
}
