/** The URL of each of the portal's views. The server answers these with the page, which then draws the view. */
export const PORTAL_ROUTES = {
  home: '/',
  runs: '/runs',
  run: '/runs/:id',
  sessions: '/sessions',
  session: '/sessions/:id',
  compare: '/compare',
  audit: '/audit',
  dashboards: '/dashboards',
  dashboard: '/dashboards/:id',
} as const;
