import { X } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { useApp } from '../state/store';

export const closeDialog = (): void => useApp.setState({ dialog: undefined });

export function Dialog({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const element = useRef<HTMLDialogElement>(null);
  useEffect(() => element.current?.showModal(), []);
  return (
    <dialog ref={element} className="dialog" aria-label={title} onClose={closeDialog}>
      <header>
        <h2>{title}</h2>
        <button type="button" className="icon-button" aria-label="Close" onClick={closeDialog}>
          <X size={16} />
        </button>
      </header>
      {children}
    </dialog>
  );
}
