import { Keyboard, LogOut, Moon, Sun } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import type { CollectorStatus } from '../../model/api.js';
import { useApi } from '../api/client.js';
import { signOut, useSession } from '../api/session.js';
import { Badge } from '../ui/badge.js';
import { IconButton } from '../ui/controls.js';
import { KeyHelp } from './key-help.js';
import { useKeys } from './keys.js';
import { toggleTheme, useTheme } from './theme.js';

const SECTIONS = [
  { label: 'Runs', href: '/runs', key: 'r', holds: /^\/($|runs|compare)/ },
  { label: 'Sessions', href: '/sessions', key: 's', holds: /^\/sessions/ },
  { label: 'Dashboards', href: '/dashboards', key: 'd', holds: /^\/dashboards/ },
  { label: 'Audit', href: '/audit', key: 'a', holds: /^\/audit/ },
];
const STATUS_EVERY_MS = 15_000;

export function TopBar(): ReactNode {
  const [path, navigate] = useLocation();
  const [helping, setHelping] = useState(false);
  const { key, locked } = useSession();
  const dark = useTheme() === 'dark';
  const status = useApi<CollectorStatus>(locked ? undefined : '/status', { refreshInterval: STATUS_EVERY_MS });
  const problem = status.error && !status.error.status ? 'No answer from the collector' : status.data?.problems[0];

  useKeys({
    ...Object.fromEntries(SECTIONS.map((section) => [`g ${section.key}`, () => navigate(section.href)])),
    t: toggleTheme,
    '?': () => setHelping(true),
  });

  return (
    <header className="top-bar row">
      <Link href="/" className="brand row" aria-label="Spanwake">
        <img src="/portal/icon.svg" alt="" width={20} height={20} />
        <span>Spanwake</span>
      </Link>
      {!locked && (
        <nav className="tabs" aria-label="Sections">
          {SECTIONS.map(({ label, href, holds }) => (
            <Link key={href} href={href} aria-current={holds.test(path) ? 'page' : undefined}>
              {label}
            </Link>
          ))}
        </nav>
      )}
      <div className="row push" role="status">
        {problem && (
          <span className="clip small ink" data-tone="bad" title={problem}>
            {problem}
          </span>
        )}
        {status.data?.demo && <Badge tone="info">Demo data</Badge>}
      </div>
      <div className="row tools">
        <IconButton icon={Keyboard} label="Keyboard shortcuts" shortcut="?" onClick={() => setHelping(true)} />
        <IconButton icon={dark ? Sun : Moon} label="Switch theme" shortcut="t" onClick={toggleTheme} />
        {key && <IconButton icon={LogOut} label="Sign out" onClick={signOut} />}
      </div>
      {helping && <KeyHelp onClose={() => setHelping(false)} />}
    </header>
  );
}
