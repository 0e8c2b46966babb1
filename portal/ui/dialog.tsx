import { X } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { IconButton } from './controls.js';

interface Props {
  title: string;
  onClose: () => void;
  children: ReactNode;
}

/** The browser's modal dialog, which traps the focus, closes on Escape and gives the focus back. */
export function Dialog({ title, onClose, children }: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector('input')?.focus();
  }, []);
  const close = (): void => dialog.current?.close();
  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onClose={onClose}
      onClick={(event) => event.target === dialog.current && close()}
    >
      <header className="row">
        <h2>{title}</h2>
        <span className="push" />
        <IconButton icon={X} label="Close" onClick={close} />
      </header>
      {children}
    </dialog>
  );
}
