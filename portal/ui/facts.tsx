import { Fragment, type ReactNode } from 'react';

export type Fact = [label: string, value: ReactNode];

const isGiven = ([, value]: Fact): boolean => value !== undefined && value !== null && value !== '' && value !== false;

/** Labels and values, one to a line. Those with no value are left out. */
export function Facts({ facts }: { facts: Fact[] }): ReactNode {
  return (
    <dl className="facts">
      {facts.filter(isGiven).map(([label, value], index) => (
        <Fragment key={index}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

/** Headline numbers, side by side. */
export function Figures({ figures }: { figures: Fact[] }): ReactNode {
  return (
    <dl className="figures">
      {figures.filter(isGiven).map(([label, value]) => (
        <div key={label}>
          <dt className="label">{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Section({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="stack">
      <div className="row">
        <h3>{title}</h3>
        {aside && <div className="row push faint small">{aside}</div>}
      </div>
      {children}
    </section>
  );
}

/** A share of a whole, from 0 to 1, as a bar. The number always stands beside it. */
export function Meter({ share, hue }: { share: number; hue?: string }): ReactNode {
  return (
    <span className="meter">
      <span style={{ width: `${Math.min(share, 1) * 100}%`, background: hue && `var(--${hue})` }} />
    </span>
  );
}

export function Swatch({ hue }: { hue: string }): ReactNode {
  return <span className="swatch" style={{ background: `var(--${hue})` }} />;
}
