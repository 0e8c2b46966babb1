import { Component, type ReactNode } from 'react';
import { Notice } from '../ui/notice.js';

/** Keeps the rest of the page when one part cannot be drawn. Give it a new `key` to try again. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return this.props.children;
    return <Notice title="This could not be drawn">It is a fault in Spanwake, worth reporting: {error.message}</Notice>;
  }
}
