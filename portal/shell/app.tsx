import type { ReactNode } from 'react';
import { SWRConfig } from 'swr';
import { Route, Switch } from 'wouter';
import { usePathname } from 'wouter/use-browser-location';
import { PORTAL_ROUTES } from '../../model/portal-routes.js';
import { FETCHING } from '../api/client.js';
import { useSession } from '../api/session.js';
import { AuditPage } from '../audit/audit-page.js';
import { ComparePage } from '../compare/compare-page.js';
import { DashboardPage } from '../panels/dashboard-page.js';
import { RunPage } from '../run/run-page.js';
import { RunsPage } from '../runs/runs-page.js';
import { SessionPage } from '../runs/session-page.js';
import { SessionsPage } from '../runs/sessions-page.js';
import { ErrorBoundary } from './error-boundary.js';
import { SignIn } from './sign-in.js';
import { TopBar } from './top-bar.js';

const VIEWS: Record<keyof typeof PORTAL_ROUTES, (props: { id: string }) => ReactNode> = {
  home: RunsPage,
  runs: RunsPage,
  run: RunPage,
  sessions: SessionsPage,
  session: SessionPage,
  compare: ComparePage,
  audit: AuditPage,
  dashboards: () => <DashboardPage />,
  dashboard: DashboardPage,
};

function CurrentView(): ReactNode {
  const path = usePathname();
  // The router decodes only some characters of a parameter, and an id can hold any.
  const id = new URLSearchParams(`id=${path.split('/')[2]?.replace(/[+&]/g, encodeURIComponent)}`).get('id')!;
  return (
    <ErrorBoundary key={path}>
      <Switch>
        {Object.entries(VIEWS).map(([name, View]) => (
          <Route key={name} path={PORTAL_ROUTES[name as keyof typeof VIEWS]}>
            <View id={id} />
          </Route>
        ))}
      </Switch>
    </ErrorBoundary>
  );
}

/** Each key gets a cache of its own, so nothing that one read is shown to the next. */
export function App(): ReactNode {
  const { key, locked } = useSession();
  return (
    <SWRConfig key={`${locked} ${key}`} value={{ ...FETCHING, provider: () => new Map() }}>
      <TopBar />
      <main>{locked ? <SignIn /> : <CurrentView />}</main>
    </SWRConfig>
  );
}
