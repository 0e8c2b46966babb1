import { SERIES_COLOURS } from '../../model/dashboard.js';

const HUES = ['blue', 'teal', 'violet', 'amber', 'pink', 'cyan', 'lime', 'orange', 'slate'];
const TOKEN_OF: Record<string, string> = { yellow: 'amber', purple: 'violet', gray: 'slate' };

/** The colour token of a series: the one that its name means, else the next in turn. */
export function hueOf(name: string, index: number): string {
  const named = Object.hasOwn(SERIES_COLOURS, name) ? SERIES_COLOURS[name] : undefined;
  return named ? (TOKEN_OF[named] ?? named) : HUES[index % HUES.length];
}

/** A token's colour in the current theme, for a canvas, which cannot read CSS. */
export function resolveColour(token: string): string {
  const probe = document.body.appendChild(document.createElement('i'));
  probe.style.color = `var(--${token})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}
