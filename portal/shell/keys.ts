import { useEffect, useEffectEvent } from 'react';

/** By `KeyboardEvent.key`. Two keys pressed one after the other are written with a space: `g r`. */
export type KeyBindings = Record<string, (() => void) | undefined>;

const PREFIX = 'g';
const PREFIX_LASTS_MS = 1500;

let lastPress: KeyboardEvent | undefined;
const pressBefore = new WeakMap<KeyboardEvent, KeyboardEvent | undefined>();
addEventListener(
  'keydown',
  (event) => {
    pressBefore.set(event, lastPress);
    lastPress = event.key === PREFIX && !isTyping(event) ? event : undefined;
  },
  { capture: true },
);

function isTyping({ target }: KeyboardEvent): boolean {
  return target instanceof Element && target.matches('input, select, textarea');
}

/** Single-key shortcuts for as long as the component is shown. They rest while a field or a dialog has the keyboard. */
export function useKeys(bindings: KeyBindings): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    // Many layouts type [ and ] with Alt or AltGr.
    const typedWithAlt = event.altKey && /^[^\w]$/.test(event.key);
    if (event.metaKey || ((event.ctrlKey || event.altKey) && !typedWithAlt)) return;
    if (event.defaultPrevented || isTyping(event) || document.querySelector('dialog[open]')) return;
    const before = pressBefore.get(event);
    const prefixed = before && event.timeStamp - before.timeStamp < PREFIX_LASTS_MS;
    const action = bindings[prefixed ? `${PREFIX} ${event.key}` : event.key];
    if (!action) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}

/** Moves the focus through the rows of a list. Enter then follows the row's link, as it does anywhere. */
export function focusRow(by: number, within: ParentNode = document): void {
  const links = [...within.querySelectorAll<HTMLElement>('[data-row-link]')];
  const at = links.indexOf(document.activeElement as HTMLElement);
  const next = links[Math.max(at + by, 0)];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: 'nearest' });
}

export function useRowKeys(): void {
  useKeys({ j: () => focusRow(1), k: () => focusRow(-1) });
}
