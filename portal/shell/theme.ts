import { useSyncExternalStore } from 'react';

export type Theme = 'light' | 'dark';

const STORED_THEME = 'spanwake.theme';
const CHANGED = 'themechange';
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

const systemTheme = (): Theme => (systemIsDark.matches ? 'dark' : 'light');
const currentTheme = (): Theme => (localStorage.getItem(STORED_THEME) as Theme | null) ?? systemTheme();

function apply(): void {
  document.documentElement.dataset.theme = currentTheme();
  dispatchEvent(new Event(CHANGED));
}
apply();
systemIsDark.addEventListener('change', apply);

function subscribe(listener: () => void): () => void {
  addEventListener(CHANGED, listener);
  return () => removeEventListener(CHANGED, listener);
}

export const useTheme = (): Theme => useSyncExternalStore(subscribe, currentTheme);

/** Switching back to the system's theme follows the system again. */
export function toggleTheme(): void {
  const next = currentTheme() === 'dark' ? 'light' : 'dark';
  if (next === systemTheme()) localStorage.removeItem(STORED_THEME);
  else localStorage.setItem(STORED_THEME, next);
  apply();
}
