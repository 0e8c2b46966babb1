import {
  Ban,
  Bot,
  Check,
  CircleHelp,
  Database,
  Dot,
  Gauge,
  Hand,
  Hourglass,
  LibraryBig,
  LoaderCircle,
  Pencil,
  Shield,
  Sparkles,
  TrendingUp,
  Workflow,
  Wrench,
  X,
  Binary,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Kind, Outcome, Verdict } from '../../model/vocabulary.js';

export type Tone = 'plain' | 'good' | 'warn' | 'bad' | 'info';

interface Props {
  tone?: Tone;
  icon?: LucideIcon;
  title?: string;
  children: ReactNode;
}

export function Badge({ tone = 'plain', icon: Icon, title, children }: Props): ReactNode {
  return (
    <span className="badge" data-tone={tone} title={title}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

/** Each state has a shape as well as a colour. */
const STATES: Record<Outcome | Verdict, [Tone, LucideIcon]> = {
  running: ['info', LoaderCircle],
  completed: ['good', Check],
  error: ['bad', X],
  cancelled: ['plain', Ban],
  waiting: ['warn', Hourglass],
  unknown: ['plain', CircleHelp],
  allow: ['good', Check],
  deny: ['bad', Ban],
  rewrite: ['warn', Pencil],
  escalate: ['warn', Hand],
};

/** An outcome or a verdict. */
export function StateBadge({ state, title }: { state: Outcome | Verdict; title?: string }): ReactNode {
  const [tone, icon] = STATES[state];
  return (
    <Badge tone={tone} icon={icon} title={title}>
      {state}
    </Badge>
  );
}

export function DriftBadge({ drifted, children }: { drifted: boolean; children?: ReactNode }): ReactNode {
  return (
    <Badge tone={drifted ? 'warn' : 'good'} icon={drifted ? TrendingUp : Check}>
      {children ?? (drifted ? 'drifted' : 'on goal')}
    </Badge>
  );
}

const KIND_ICONS: Record<Kind, LucideIcon> = {
  other: Dot,
  run: Workflow,
  agent: Bot,
  model: Sparkles,
  embedding: Binary,
  tool: Wrench,
  retrieval: LibraryBig,
  guardrail: Shield,
  approval: Hand,
  memory: Database,
  evaluation: Gauge,
};

export function KindIcon({ kind, failed }: { kind: Kind; failed?: boolean }): ReactNode {
  const Icon = KIND_ICONS[kind];
  return <Icon className="kind-icon" data-kind={kind} data-failed={failed} role="img" aria-label={kind} />;
}
