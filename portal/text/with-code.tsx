import type { ReactNode } from 'react';

/** Spanwake's own messages put commands between backticks. */
export function WithCode({ children }: { children: string }): ReactNode {
  return children.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}
