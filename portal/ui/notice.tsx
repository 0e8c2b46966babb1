import type { ReactNode } from 'react';
import { WithCode } from '../text/with-code.js';

export function Notice({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="notice">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

/** Stands in for data that is not here: why it could not be had, or that it is on its way. */
export function Pending({ error }: { error?: Error }): ReactNode {
  return error ? (
    <div role="alert">
      <Notice title="This could not be loaded">
        <WithCode>{error.message}</WithCode>
      </Notice>
    </div>
  ) : (
    <div className="notice loading" role="status" aria-busy>
      Loading…
    </div>
  );
}
