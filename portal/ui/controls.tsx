import { Check, Copy, Search, type LucideIcon } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, useState, type ComponentProps, type ReactNode } from 'react';
import { useKeys } from '../shell/keys.js';

const TYPING_PAUSE_MS = 250;
const COPIED_FOR_MS = 1200;

type IconButtonProps = ComponentProps<'button'> & { icon: LucideIcon; label: string; shortcut?: string };

export function IconButton({ icon: Icon, label, shortcut, ...rest }: IconButtonProps): ReactNode {
  const title = shortcut ? `${label} (${shortcut})` : label;
  return (
    <button type="button" className="button icon" aria-label={label} title={title} {...rest}>
      <Icon />
    </button>
  );
}

export function CopyButton({ text, what }: { text: string; what: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  // Browsers offer the clipboard only on loopback and over TLS.
  if (!isSecureContext) return null;
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), COPIED_FOR_MS);
  }
  return <IconButton icon={copied ? Check : Copy} label={`Copy ${what}`} onClick={copy} />;
}

export type Choice = string | readonly [value: string, label: string];

interface ChoiceProps {
  label: string;
  choices: readonly Choice[];
  value: string | undefined;
  onChange: (value: string) => void;
}

const pairsOf = (choices: readonly Choice[]): (readonly [string, string])[] =>
  choices.map((choice) => (typeof choice === 'string' ? [choice, choice] : choice));

/** A filter: it shows its label until it is set. A value from the URL is offered even if the data has none. */
export function Select({
  label,
  choices,
  value = '',
  required,
  onChange,
}: ChoiceProps & { required?: boolean }): ReactNode {
  const pairs = pairsOf(choices);
  const offers = (wanted: string): boolean => pairs.some(([choice]) => choice === wanted);
  return (
    <select
      className="field"
      aria-label={label}
      data-set={!required && value !== ''}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    >
      {!required && !offers('') && <option value="">{value ? `Any ${label.toLowerCase()}` : label}</option>}
      {value && !offers(value) && <option>{value}</option>}
      {pairs.map(([choice, text]) => (
        <option key={choice} value={choice}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Segments({ label, choices, value = '', onChange }: ChoiceProps): ReactNode {
  return (
    <div className="segments" role="group" aria-label={label}>
      {pairsOf(choices).map(([choice, text]) => (
        <button key={choice} type="button" aria-pressed={choice === value} onClick={() => onChange(choice)}>
          {text}
        </button>
      ))}
    </div>
  );
}

type ToggleProps = Omit<ComponentProps<'button'>, 'onChange'> & { on: boolean; onChange: (on: boolean) => void };

export function Toggle({ on, onChange, ...rest }: ToggleProps): ReactNode {
  return <button type="button" className="button" aria-pressed={on} onClick={() => onChange(!on)} {...rest} />;
}

/** Reports its text once typing pauses. `/` focuses it, and Enter or Escape hands the keys back to the page. */
export function SearchField({ label, value = '', onChange }: Omit<ChoiceProps, 'choices'>): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string>();
  function report(): void {
    if (typed !== undefined) onChange(typed);
    setTyped(undefined);
  }
  const onPause = useEffectEvent(report);
  useEffect(() => {
    const timer = setTimeout(() => onPause(), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  useKeys({ '/': () => input.current?.select() });
  return (
    <label className="field search">
      <Search />
      <input
        ref={input}
        aria-label={label}
        placeholder={label}
        value={typed ?? value}
        onChange={(event) => setTyped(event.target.value)}
        onBlur={report}
        onKeyDown={(event) => ['Enter', 'Escape'].includes(event.key) && event.currentTarget.blur()}
      />
      <kbd aria-hidden>/</kbd>
    </label>
  );
}
